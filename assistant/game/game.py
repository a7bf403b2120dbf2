"""One game at one moment: its file and its posts. Everything else is worked out from these two."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from assistant.model.clock import Clock
from assistant.model.events import Event
from assistant.model.gamefile import GameFile
from assistant.model.post import Thread
from assistant.rules.replay import replay
from assistant.rules.state import State

Progress = Callable[[int, int | None], None]
"""Told the number of posts read so far, and the total if it is known."""


@dataclass(frozen=True)
class Game:
    """Never changes: a ruling or a new post makes a new `Game`."""

    path: Path
    file: GameFile = field(repr=False)
    thread: Thread = field(repr=False)
    clock: Clock = field(default_factory=Clock, repr=False)

    @cached_property
    def state(self) -> State:
        return replay(self.file, self.thread.posts)

    def state_at(self, post: int | None) -> State:
        return self.state if post is None else replay(self.file, self.thread.posts, post)

    def supposing(self, *events: Event) -> "Game":
        """The game as it would be with these events, which are not written anywhere."""
        return replace(self, file=self.file.model_copy(update={"events": (*self.file.events, *events)}))

    @property
    def dialect(self) -> str:
        return self.file.dialect or self.thread.dialect or "plain"
