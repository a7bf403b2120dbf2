"""Living with a computer's clock that may be wrong for a poll or two.

A leap forward looks just like a laptop's sleep, so alerts go out at once. They are noted with their time, and if the
clock comes back they count as not sent. Only the day's end, which cannot be taken back, waits for a second poll.
"""

import sqlite3
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from assistant.game.game import Game
from assistant.model.advice import Advice
from assistant.rules.day.phases import known_time
from assistant.store import ledger
from assistant.store.database import Store, digest, set_mark

LEAP = timedelta(minutes=15)
"""Two polls are further apart than their schedule by this much only after a sleep, or with a wrong clock."""
DRIFT = timedelta(minutes=1)
"""A clock that is set back by less was not wrong enough to matter."""
WIDEST_ZONE_ERROR = timedelta(days=1)
MOST_NOTED = 300
AWAITS_SECOND_POLL = Advice(
    "The clock has leapt past the deadline since the last poll. The day's end is drafted if the next poll agrees."
)
_LAST_REVIEW = "last review"


class ClockStep(NamedTuple):
    """How the clock has moved from the last poll to this one."""

    before: datetime
    now: datetime
    scheduled: timedelta

    @property
    def went_back(self) -> bool:
        return self.now < self.before - DRIFT

    def leapt_past(self, moment: datetime | None) -> bool:
        is_leap = self.now - self.before > self.scheduled + LEAP
        return is_leap and moment is not None and self.before < moment <= self.now


def last_review(store: Store) -> datetime | None:
    """Under cron each poll is a new process, which knows of the one before only by this."""
    noted = store.mark(_LAST_REVIEW)
    return datetime.fromisoformat(noted) if noted else None


def note_review(store: Store, now: datetime) -> None:
    store.set_mark(_LAST_REVIEW, now.isoformat())


class _Announcement(NamedTuple):
    at: float
    digests: list[str]
    """Of its own key, and then of any lesser one that it made needless."""


class TimedLedger:
    """The latest announcements of one kind, each with the time at which it was made."""

    def __init__(self, store: Store, game: Game, kind: str) -> None:
        self._store, self._game, self._name = store, game, f"times of {kind}"
        self._noted = [_Announcement(*row) for row in store.mark(self._name) or []]

    def forget_the_early(self, standing: Iterable[str]) -> None:
        """Forget what was announced at a time that is yet to come, unless its key is among those that hold now."""
        latest = (self._game.clock.now() + DRIFT).timestamp()
        from_the_future = [each for each in self._noted if each.at > latest]
        if not from_the_future or _is_slow(self._game):
            return
        true_now = set(map(digest, standing))
        early = [each for each in from_the_future if each.digests[0] not in true_now]
        self._noted = [each for each in self._noted if each not in early]
        with self._store.writing() as db:
            ledger.forget(db, [key for each in early for key in each.digests])
            self.save(db)

    def announce(self, db: sqlite3.Connection, key: str, covers: str | None = None) -> bool:
        """Whether this is the first time. `save` must follow in the same transaction."""
        keys = [key, covers] if covers else [key]
        new = [each for each in keys if ledger.announce(db, each)]
        if key in new:
            self._noted.append(_Announcement(self._game.clock.now().timestamp(), list(map(digest, new))))
        return key in new

    def save(self, db: sqlite3.Connection) -> None:
        set_mark(db, self._name, self._noted[-MOST_NOTED:])


def _is_slow(game: Game) -> bool:
    """Whether the thread shows that it is the present time which is wrong."""
    post = game.state.last_post
    posted_at = known_time(game.state, post) if post else None
    return posted_at is not None and game.clock.now() < posted_at - WIDEST_ZONE_ERROR
