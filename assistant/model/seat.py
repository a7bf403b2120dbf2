"""Seats, and the other things that a vote or a signup can name."""

from dataclasses import dataclass, field
from typing import Literal

from assistant.model.roles import Side

TownOrMafia = Literal["town", "mafia"]
Location = Literal["Gate", "Wall", "Keep"]
LOCATIONS: tuple[Location, ...] = ("Gate", "Wall", "Keep")


@dataclass(eq=False)
class Seat:
    """A place in the game. It keeps its role and its votes when its holder is replaced."""

    name: str
    """The present holder."""
    role: str | None = None
    weight: int = 1
    aliases: list[str] = field(default_factory=list)
    accounts: list[str] = field(default_factory=list)
    """Other accounts that post for this seat."""
    former: list[str] = field(default_factory=list)
    """Earlier holders, oldest first."""
    side: Side | None = None
    """None where the game file does not say."""

    @property
    def first_holder(self) -> str:
        return (self.former or [self.name])[0]


NO_ELIMINATION = Seat("No Elimination", weight=0)
"""A target like any other, so that a ballot needs no second kind. Compare with `is`."""
