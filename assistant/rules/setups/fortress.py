"""The Fortress's geometry: who stands where, and which swaps and confirmations are legal."""

from itertools import combinations

from assistant.model.seat import LOCATIONS, Location, Seat
from assistant.rules.roles import is_mafia

CAPACITY = 3
Layout = dict[Seat, Location]


def standing_at(layout: Layout, location: Location) -> list[Seat]:
    return [seat for seat, where in layout.items() if where == location]


def open_locations(layout: Layout) -> list[Location]:
    return [location for location in LOCATIONS if len(standing_at(layout, location)) < CAPACITY]


def mafia_locations(layout: Layout) -> set[Location]:
    return {where for seat, where in layout.items() if is_mafia(seat)}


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
    return [seat for seat in standing_at(layout, "Gate") if not is_mafia(seat)]
