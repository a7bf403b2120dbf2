"""What comes out of a night: data, from which previews, messages and the log are worded."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from assistant.model.results import Notice, Result
from assistant.model.roles import Ability, Effect
from assistant.model.seat import Seat
from assistant.rules.nights.actions import Attempt, Verdict


class Status(StrEnum):
    BLOCKED = "blocked"
    """It never happened."""
    FAILED = "failed"
    """It is a visit, and does nothing."""
    REACHED = "reached"


class Hindrance(StrEnum):
    """Why an action was blocked or failed."""

    COMMUTING = "commuting"
    BLOCK = "block"
    SHIELD = "shield"
    MODERATOR = "moderator"
    LOYAL = "loyal"
    DISLOYAL = "disloyal"
    LAZY = "lazy"
    TARGET_AWAY = "target away"
    ASCETIC = "ascetic"
    STOP = "stop"


_FAILURES = (Hindrance.TARGET_AWAY, Hindrance.ASCETIC, Hindrance.STOP)


class Fate(NamedTuple):
    """What became of one action."""

    action: Attempt
    targets: tuple[Seat, ...]
    """Those whom it was aimed at in the end. A Redirector is aimed only at the first of their two."""
    hindrance: Hindrance | None = None
    by: tuple[Attempt, ...] = ()
    """The actions that hindered it."""
    moved_by: tuple[Attempt, ...] = ()
    broke_loop: bool = False
    """It acted first, in a loop of actions that could each have changed another."""

    @property
    def status(self) -> Status:
        if self.hindrance is None:
            return Status.REACHED
        return Status.FAILED if self.hindrance in _FAILURES else Status.BLOCKED


class Defence(StrEnum):
    SAFE = "safe"
    HEALED = "healed"
    GUARDED = "guarded"
    BULLETPROOF = "bulletproof"
    MODERATOR = "moderator"


class Attack(NamedTuple):
    """A kill that reached a player."""

    kill: Attempt
    target: Seat
    strong: bool = False
    defence: Defence | None = None
    """None if it kills."""
    by: Attempt | None = None
    """The action that defended them."""
    despite: tuple[Attempt, ...] = ()
    """The protections that reached them, and did not meet this kill."""
    macho: bool = False


class Cause(StrEnum):
    KILL = "kill"
    BODYGUARD = "bodyguard"
    SHIELD = "shield"
    BABYSITTER = "babysitter"
    HIDER = "hider"
    WEAK = "weak"
    GUN_OWNER = "gun owner"
    TRAITOR = "traitor"
    MODERATOR = "moderator"


class Peril(NamedTuple):
    """A reason for a player to die. One player can have several."""

    seat: Seat
    cause: Cause
    other: Seat | None = None
    """The killer, or the Babysitter, or whom the player guarded, shielded, hid behind or visited."""
    defence: Defence | None = None
    """None if they die of it."""
    by: Attempt | None = None
    """The action that defended them."""


class Disguise(NamedTuple):
    """Why an investigation that worked may not have found the truth."""

    action: Attempt
    seat: Seat
    effect: Effect
    """What that player is, or for `FRAME` what was done to them."""


class Question(NamedTuple):
    """What the dawn waits for the moderator to decide: one by-hand action, or a loop of more than two."""

    actions: tuple[Attempt, ...]

    @property
    def is_loop(self) -> bool:
        return len(self.actions) > 1


@dataclass
class Resolution:
    fates: list[Fate] = field(default_factory=list)
    """Steps 1 and 2: every action, in the order in which it was settled."""
    attacks: list[Attack] = field(default_factory=list)
    """Step 3."""
    perils: list[Peril] = field(default_factory=list)
    """Steps 3 and 4."""
    results: list[Result] = field(default_factory=list)
    """Step 5, for the living."""
    notices: list[Notice] = field(default_factory=list)
    disguises: list[Disguise] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    lapsed: list[Verdict] = field(default_factory=list)
    """What the moderator said of by-hand actions that turn out to be blocked."""
    questions: list[Question] = field(default_factory=list)
    spent: list[tuple[Seat, Ability]] = field(default_factory=list)
    """One for each shot that is gone: every action, and each kill that Bulletproof stopped."""

    @property
    def deaths(self) -> list[Seat]:
        """In alphabetical order, which does not tell how each died."""
        dead = {peril.seat: None for peril in self.perils if peril.defence is None}
        return sorted(dead, key=lambda seat: seat.name.casefold())
