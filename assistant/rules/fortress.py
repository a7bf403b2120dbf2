"""The Fortress: who stands where, and which swaps and confirmations are legal."""

from dataclasses import dataclass, field
from itertools import combinations

from assistant.model.errors import IllegalRuling
from assistant.model.roles import MAFIA
from assistant.model.seat import LOCATIONS, Location, Seat
from assistant.rules.records import Place

CAPACITY = 3
Layout = dict[Seat, Location]


@dataclass
class Fortress:
    pinned: bool
    """The locations have been posted, and are in the game file."""
    signups: Layout = field(default_factory=dict)
    """Day 1's locations, in the order of signing up."""
    signed_at: dict[Seat, Place] = field(default_factory=dict)
    forced: Seat | None = None
    swap: tuple[Seat, Seat] | None = None
    confirmed: Seat | None = None

    @property
    def layout(self) -> Layout:
        """The locations after the swap, which is secret until dawn."""
        return swapped(self.signups, *self.swap) if self.swap else self.signups

    def obstacle_to(self, day: int) -> str:
        if day > 2:
            raise IllegalRuling("Guardians of the Fortress has two days.")
        if day == 1:
            return ""
        if self.forced is None:
            return "Day 2 cannot start: some players have no location yet"
        if not (self.swap and self.confirmed):
            return f"Day 2 cannot start: it needs a legal {'confirmed townie' if self.swap else 'swap'}"
        return ""


def standing_at(layout: Layout, location: Location) -> list[Seat]:
    return [seat for seat, where in layout.items() if where == location]


def open_locations(layout: Layout) -> list[Location]:
    return [location for location in LOCATIONS if len(standing_at(layout, location)) < CAPACITY]


def mafia_locations(layout: Layout) -> set[Location]:
    return {where for seat, where in layout.items() if seat.side == MAFIA}


def swapped(layout: Layout, one: Seat, other: Seat) -> Layout:
    """Each takes the other's place in the list too."""
    return {other if seat is one else one if seat is other else seat: where for seat, where in layout.items()}


def legal_swaps(layout: Layout) -> list[tuple[Seat, Seat]]:
    """Without every role, any two players at different locations."""
    known = all(seat.role for seat in layout)
    return [
        (one, other)
        for one, other in combinations(layout, 2)
        if layout[one] != layout[other]
        and (not known or len(mafia_locations(swapped(layout, one, other))) == len(LOCATIONS))
    ]


def confirmable(layout: Layout) -> list[Seat]:
    return [seat for seat in standing_at(layout, "Gate") if seat.side != MAFIA]
