"""What one player may know, and what everyone may once the game has ended."""

from dataclasses import dataclass

from assistant.model.gamefile import GameFile
from assistant.model.seat import Seat
from assistant.reading.sides import is_group, is_traitor
from assistant.render.public import safe_url
from assistant.rules.modes import SETUPS
from assistant.rules.roles import role_of, rolled
from assistant.rules.state import State


@dataclass(frozen=True)
class PartnerView:
    name: str
    role: str


@dataclass(frozen=True)
class ResultView:
    night: int
    target: str
    text: str


@dataclass(frozen=True)
class SeatView:
    name: str
    role: str | None
    side: str | None
    replaces: str | None
    shots_left: int | None
    results: list[ResultView]
    partners: list[PartnerView]
    power_roles: list[str]
    mafia_thread: str | None
    daytalk: bool
    in_group: bool
    traitor: bool


@dataclass(frozen=True)
class NightView:
    number: int
    actions: list[str]
    story: list[str]


@dataclass(frozen=True)
class RevealView:
    roll: int | None
    power_roles: list[str]
    nights: list[NightView]
    swap: list[str]
    confirmed: str | None


def seat_view(state: State, seat: Seat) -> SeatView:
    role = role_of(seat)
    shots = role.shots - state.shots_spent[seat] if state.resolves_nights and role and role.shots else None
    traitor = is_group(seat.side) and is_traitor(seat.role)
    in_group = is_group(seat.side) and not traitor
    return SeatView(
        name=seat.name,
        role=seat.role,
        side=seat.side,
        replaces=seat.former[-1] if seat.former else None,
        shots_left=shots,
        results=[result for result in results_of(state, seat) if not unheard_in(state, result.night)],
        partners=[PartnerView(partner.name, partner.role or "") for partner in partners_of(state, seat)],
        power_roles=_power_roles(state) if in_group else [],
        mafia_thread=safe_url(state.file.mafia_thread)
        if in_group and seat.side == _side_with_the_thread(state)
        else None,
        daytalk=in_group and has_daytalk(state.file),
        in_group=in_group,
        traitor=traitor,
    )


def partners_of(state: State, seat: Seat) -> list[Seat]:
    """Those whom a player is told of. A Traitor knows the group, and nobody knows a Traitor."""
    group = [other for other in state.seats if other.side == seat.side] if is_group(seat.side) else []
    return [other for other in group if other is not seat and not is_traitor(other.role)]


def _side_with_the_thread(state: State) -> str | None:
    """A game has one `mafia_thread`, which two groups must not share."""
    groups = {seat.side for seat in state.seats if is_group(seat.side)}
    return groups.pop() if len(groups) == 1 else "mafia"


def has_daytalk(file: GameFile) -> bool:
    return SETUPS[file.setup].daytalk if file.rules.daytalk is None else file.rules.daytalk


def unheard_in(state: State, night: int) -> list[str]:
    """The answers that a night which has ended still lacks. Any of them may change any result."""
    return [str(slot) for slot in state.nights[night].orders.unheard] if night in state.nights else []


def results_of(state: State, seat: Seat) -> list[ResultView]:
    return [
        ResultView(number, order.target.name, result.text)
        for number, night in state.nights.items()
        for result in night.outcome.results
        for order in night.outcome.orders
        if result.seat is seat and order.actor is seat and order.kind == "role" and order.target
    ]


def _power_roles(state: State) -> list[str]:
    return [role.name for role in rolled(state.roll)] if state.roll else []


def reveal_view(state: State) -> RevealView:
    nights = [
        NightView(n, list(map(str, night.outcome.orders)), night.outcome.story) for n, night in state.nights.items()
    ]
    fortress = state.fortress
    if fortress and fortress.swap and fortress.confirmed:
        return RevealView(None, [], [], [seat.name for seat in fortress.swap], fortress.confirmed.name)
    return RevealView(state.roll, _power_roles(state), nights, [], None)
