"""What a way of playing days must say. A mode keeps nothing: all that it knows is on the state that it is given."""

from collections.abc import Sequence
from typing import Protocol

from assistant.model.commands import Command
from assistant.model.post import Post
from assistant.model.results import Ending
from assistant.model.schema import events
from assistant.model.seat import Seat
from assistant.rules.ballot import Ballot
from assistant.rules.records import News
from assistant.rules.state import State


class Mode(Protocol):
    checks_roles: bool
    """Every role must name its side, and fit any deals."""
    resolves_nights: bool
    has_fortress: bool

    def begin(self, state: State) -> None:
        """Before the first post."""

    def open_ballots(self, state: State) -> list[Ballot]:
        """Those of the day that is starting."""

    def open_night(self, state: State) -> None:
        """As a day has ended."""

    def act(self, state: State, seat: Seat, post: Post, commands: Sequence[Command]) -> None:
        """A living player's commands, by day."""

    def apply(self, state: State, event: events.PostEvent) -> None:
        """An event whose meaning depends on the mode."""

    def settle(self, state: State, news: News) -> None:
        """Carry out a majority."""

    def end_with_no_elimination(self, state: State) -> News:
        """At the moderator's word."""

    def end_night(self, state: State, day: int) -> None:
        """Resolve what happens before that day."""

    def ending(self, state: State) -> Ending | None:
        """How the game has ended, if the rules can tell."""

    def finish(self, state: State) -> None:
        """After the last post."""
