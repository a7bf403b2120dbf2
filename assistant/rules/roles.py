"""The roles, as a table. What a night does with each column is in `night.py`."""

from dataclasses import dataclass
from typing import Literal

from assistant.model.fields import loose
from assistant.model.seat import Seat, Side

Sight = Literal["role", "visitors", "targets", "vanilla", "motion"]


@dataclass(frozen=True)
class Role:
    name: str
    side: Side
    verb: str = ""
    """What the player does to a target, as a moderator would type it. Empty for a role that takes none."""
    shots: int | None = None
    blocks: bool = False
    protects: bool = False
    sees: Sight | None = None
    weak: bool = False
    """Dies on visiting the mafia."""
    binds: bool = False
    """The target dies too if the mafia kill this player."""
    unstoppable: bool = False
    immune: bool = False

    @property
    def has_power(self) -> bool:
        return bool(self.verb or self.shots)


TOWNIE = Role("Vanilla Townie", "town")
GOON = Role("Mafia Goon", "mafia")
WHEEL = (
    Role("Weak Visitor", "town", "visits", weak=True),
    Role("Jailkeeper", "town", "jails", blocks=True, protects=True),
    Role("1-Shot Strongman", "mafia", shots=1, unstoppable=True),
    Role("Babysitter", "town", "babysits", protects=True, binds=True),
    Role("Doctor", "town", "protects", protects=True),
    Role("Rolecop", "mafia", "investigates", sees="role"),
    Role("Watcher", "town", "watches", sees="visitors"),
    Role("Tracker", "town", "tracks", sees="targets"),
    Role("2-Shot Investigation Immune", "mafia", shots=2, immune=True),
    Role("Vanilla Cop", "town", "investigates", sees="vanilla"),
    Role("Motion Detector", "town", "checks", sees="motion"),
    Role("Roleblocker", "mafia", "blocks", blocks=True),
)
ROLES = {role.name: role for role in (TOWNIE, GOON, *WHEEL)}

_SHORT = {"vt": TOWNIE, "townie": TOWNIE, "goon": GOON} | {
    loose(role.name.split("-Shot ")[1]): role for role in WHEEL if role.shots
}
_TYPED = {loose(name): role for name, role in ROLES.items()} | _SHORT


def role_called(typed: str) -> Role | None:
    return _TYPED.get(loose(typed))


def role_of(seat: Seat) -> Role | None:
    return ROLES.get(seat.role or "")


def is_mafia(seat: Seat) -> bool:
    role = role_of(seat)
    return role is not None and role.side == "mafia"


def rolled(number: int) -> list[Role]:
    """The three power roles of a roll from 1: that role and its neighbours."""
    return [WHEEL[(number - 1 + step) % len(WHEEL)] for step in (-1, 0, 1)]


WHEEL_DEALS = tuple((*[TOWNIE] * 5, GOON, *rolled(number)) for number in range(1, len(WHEEL) + 1))
