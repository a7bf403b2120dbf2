"""What a night gives a player: the result of their action, notice of another's, or the moderator's decision."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from assistant.model.roles import Ability, Side
from assistant.model.seat import Seat
from assistant.model.text import listed

NO_RESULT = "No Result"


@dataclass(frozen=True)
class Result:
    seat: Seat
    ability: Ability | None
    """None where the moderator gives a result to a player who did not act."""
    target: Seat | None
    """As the player chose it, so that a result never gives away a redirection."""
    target_name: str = ""
    """As it was that night."""
    failed: bool = False
    answer: bool | None = None
    names: tuple[str, ...] | None = None
    """A Tracker's or a Watcher's, in alphabetical order."""
    found: tuple[str, ...] = ()
    """Roles, kinds of action, or how a player reads to a Cop."""
    words: str = ""
    """The moderator's own, in place of all that."""

    @property
    def text(self) -> str:
        """By the pattern in its part's row."""
        if self.words or self.failed or self.ability is None:
            return self.words or NO_RESULT
        pattern = self.ability.part.says[-1 if self.answer is False else 0]
        found = listed(self.names) if self.names is not None else ", ".join(self.found) or "none"
        return pattern.format(target=self.target_name, found=found)


class Tidings(StrEnum):
    SIDE = "side"
    FRUIT = "fruit"
    MESSAGE = "message"
    VISIT = "visit"
    INVITATION = "invitation"
    AWAKENING = "awakening"


class Notice(NamedTuple):
    """It holds only what its recipient may know."""

    seat: Seat
    tidings: Tidings
    name: str = ""
    """The Friendly Neighbor's, the Loud visitor's or the Neighborizer's."""
    text: str = ""
    """The Friendly Neighbor's side, or the message."""
    abilities: tuple[Ability, ...] = ()
    """What a Backup now has."""


class Decision(StrEnum):
    """What the moderator can say of a player's night."""

    DEATH = "death"
    SURVIVAL = "survival"
    PROTECTION = "protection"
    BLOCK = "block"
    RESULT = "result"
    MESSAGE = "message"
    USUAL = "usual"
    """Their by-hand part works as its known word does: an Insane Cop as a Cop. A loop goes by the usual order."""
    NOTHING = "nothing"


class Ending(NamedTuple):
    side: Side | None
    """None for a draw."""
