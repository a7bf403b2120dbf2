"""One game at one moment: its file and its posts. Everything else is worked out from these two."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from assistant.model.plumbing.clock import Clock
from assistant.model.plumbing.remembering import share_memory
from assistant.model.post import Thread
from assistant.model.schema.events import Event
from assistant.model.schema.gamefile import GameFile
from assistant.rules.replay import replay
from assistant.rules.state import State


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

    def with_state(self, state: State) -> "Game":
        """This game, with a replay that is already at hand in place of its own."""
        game = replace(self)
        vars(game)["state"] = state
        return game

    def with_reading(self, read_at: datetime | None, warnings: tuple[str, ...]) -> "Game":
        """The same posts as read at another time, or with other warnings. Neither is a reason to replay."""
        game = replace(self, thread=replace(self.thread, read_at=read_at, warnings=warnings))
        if "state" in vars(self):
            game = game.with_state(self.state)
            share_memory(self, game)
        return game

    def supposing(self, *events: Event) -> "Game":
        """The game as it would be with these events, which are not written anywhere."""
        return replace(self, file=self.file.model_copy(update={"events": (*self.file.events, *events)}))

    @property
    def templates(self) -> Path | None:
        """The folder of the game's own templates."""
        return self.path.parent / self.file.templates.replace("\\", "/") if self.file.templates else None

    @property
    def dialect(self) -> str:
        return self.file.dialect or self.thread.dialect or "plain"
