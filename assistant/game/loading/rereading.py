"""Before a flip is drafted the whole day is read again, since a vote may have been edited without a mark."""

from collections import Counter
from datetime import datetime, timedelta
from typing import NamedTuple

from assistant.game.drafts.agenda import deadline_passed
from assistant.game.game import Game
from assistant.model.numbering import thread_of
from assistant.model.plumbing.remembering import remembered
from assistant.rules.records import News
from assistant.store.database import Store, digest

REREAD_STANDS = timedelta(minutes=30)
"""After this, a command rereads the day again. A long day takes minutes, so not every command should."""
SHORT_DAY = 50
"""Posts. A day this short is reread by every command."""


class Reread(NamedTuple):
    """A rereading that the game calls for."""

    starts: tuple[int, ...]
    """In each thread, the position of the day's first post."""
    length: int
    occasion: str

    def is_done_by(self, read_from: tuple[int, ...]) -> bool:
        return all(first <= start for first, start in zip(read_from, self.starts, strict=True))


def reread_wanted(game: Game) -> Reread | None:
    """Where an outcome is ready to be told, whether or not the day has been reread for it."""
    state = game.state
    if game.thread.read_at is None or state.over:
        return None
    untold = [n for n in state.news if (n.ballot or n.kind == "locations") and not n.told and not n.after_win]
    reasons = [_named(news) for news in untold]
    if state.is_day and deadline_passed(game):
        reasons.append(f"deadline {state.deadline.at}")
    if not reasons:
        return None
    day = min((news.day for news in untold), default=state.day)
    began = dawn.place.number if (dawn := state.dawn_of(day)) else 0
    return Reread(*_extent_from(game, began), digest(f"{game.thread.url}{'+' * len(game.file.threads)} {reasons}"))


@remembered
def _extent_from(game: Game, first: int) -> tuple[tuple[int, ...], int]:
    """How many posts each thread shows before that one, and how many are shown from there on."""
    shown = [post.number for post in game.thread.posts if not post.deleted]
    before = Counter(thread_of(number) for number in shown if number < first)
    return tuple(before[thread] for thread in game.file.thread_numbers), len(shown) - before.total()


def _named(news: News) -> str:
    post = news.place.post.id if news.place.post and not news.ruled else ""
    return f"{news.day} {news.location} {news.subject and news.subject.name} {post}"


def reread_at(store: Store, wanted: Reread) -> datetime | None:
    mark = store.mark("reread")
    return datetime.fromisoformat(mark["at"]) if mark and mark["occasion"] == wanted.occasion else None


def is_fresh(store: Store, wanted: Reread, now: datetime) -> bool:
    at = reread_at(store, wanted)
    return at is not None and abs(now - at) < REREAD_STANDS and wanted.length > SHORT_DAY


def note_reread(store: Store, wanted: Reread, now: datetime) -> None:
    store.set_mark("reread", {"occasion": wanted.occasion, "at": now.isoformat()})


def forget_reread(store: Store) -> None:
    store.set_mark("reread", None)


def awaits_reread(game: Game) -> bool:
    """Whether a flip that is drafted now would rest on posts that were not checked for edits."""
    wanted = reread_wanted(game)
    return wanted is not None and reread_at(Store(game.path), wanted) is None
