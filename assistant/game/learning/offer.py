"""Other house rules for a running game, where its posted counts fit those better. Nothing changes by itself."""

from collections.abc import Hashable
from pathlib import Path
from typing import NamedTuple

from assistant.game.drafts.audit import SLACK, counts_read
from assistant.game.game import Game
from assistant.game.learning.fitting import AuditedReplay, fit
from assistant.game.learning.habits import Habits
from assistant.game.manage.settings import change_settings
from assistant.model.plumbing.remembering import remembered
from assistant.model.schema.events import Event
from assistant.model.schema.setting import as_typed
from assistant.rules.state import State

_MOST_GAMES = 500


class RulesOffer(NamedTuple):
    reasons: tuple[str, ...]
    """A sentence for each rule."""
    settings: dict[str, str]
    """As `change_settings` takes them."""
    events: tuple[Event, ...]
    """The ends of finished days that only a hammer has ended so far."""
    post_id: str
    """The last count that it mends. Accepting that post turns the offer down."""
    keeps_outcomes: bool

    @property
    def key(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.settings.items())


_known: dict[Path, tuple[Hashable, RulesOffer | None]] = {}
"""Each game's last answer, and what it rested on: talk long after a count costs no new trials."""


@remembered
def better_rules(game: Game) -> RulesOffer | None:
    state = game.state
    if not state.moderator_posts:
        return None
    reach = state.moderator_posts[-1].number + SLACK
    posts = tuple((post.id, post.html, post.edits, post.deleted) for post in game.thread.posts if post.number <= reach)
    basis = hash((game.file.model_dump_json(), posts))
    known = _known.get(game.path)
    if known is None or known[0] != basis:
        if len(_known) >= _MOST_GAMES:
            _known.clear()
        known = _known[game.path] = basis, _find(game)
    return known[1]


def open_offer(game: Game) -> RulesOffer | None:
    """Unless the moderator has turned it down, or it no longer matters."""
    offer = None if game.state.over else better_rules(game)
    return offer if offer and offer.post_id not in game.state.accepted else None


def take(game: Game, offer: RulesOffer, override: bool = False) -> None:
    """Reading old votes anew is its purpose, so only another outcome of a finished day needs `override`."""
    change_settings(game.path, offer.settings, override or offer.keeps_outcomes, offer.events)


def _find(game: Game) -> RulesOffer | None:
    before = AuditedReplay(game.state, counts_read(game.state))
    if all(count.ours or not count.differences for count in before.counts):
        return None
    found = fit(before, game.thread.posts, Habits(game.thread.posts), has_chosen=True)
    if not found.kept:
        return None
    after = found.best.state
    return RulesOffer(
        tuple(f"{trial.evidence}." for trial in found.kept),
        {key: as_typed(value) for key, value in found.rules.items()},
        after.file.events[len(game.file.events) :],
        max((count.post for trial in found.kept for count in trial.mended), key=lambda post: post.number).id,
        _told_outcomes(game.state) <= _told_outcomes(after),
    )


def _told_outcomes(state: State) -> set[Hashable]:
    return {(news.kind, news.day, news.subject and news.subject.name) for news in state.news if news.told}
