"""What one player may know, and what everyone may once the game has ended."""

from dataclasses import dataclass

from assistant.model.gamefile import GameFile
from assistant.model.seat import Seat
from assistant.render.public import safe_url
from assistant.rules.roles import is_mafia, role_of, rolled
from assistant.rules.setups import SETUPS
from assistant.rules.setups.guardians import Guardians
from assistant.rules.setups.wheel import Wheel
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
    role, mafia = role_of(seat), is_mafia(seat)
    spent = state.setup.shots_spent[seat] if isinstance(state.setup, Wheel) else 0
    partners = [PartnerView(s.name, s.role or "") for s in state.seats if mafia and is_mafia(s) and s is not seat]
    return SeatView(
        name=seat.name,
        role=seat.role,
        side=role.side if role else None,
        replaces=seat.former[-1] if seat.former else None,
        shots_left=role.shots - spent if role and role.shots else None,
        results=_results(state, seat),
        partners=partners,
        power_roles=_power_roles(state) if mafia else [],
        mafia_thread=safe_url(state.file.mafia_thread) if mafia else None,
        daytalk=mafia and has_daytalk(state.file),
    )


def has_daytalk(file: GameFile) -> bool:
    return SETUPS[file.setup].daytalk if file.rules.daytalk is None else file.rules.daytalk


def _results(state: State, seat: Seat) -> list[ResultView]:
    nights = state.setup.nights if isinstance(state.setup, Wheel) else {}
    return [
        ResultView(number, order.target.name, result.text)
        for number, night in nights.items()
        for result in night.outcome.results
        for order in night.outcome.orders
        if result.seat is seat and order.actor is seat and order.kind == "role" and order.target
    ]


def _power_roles(state: State) -> list[str]:
    roll = state.setup.roll if isinstance(state.setup, Wheel) else None
    return [role.name for role in rolled(roll)] if roll else []


def reveal_view(state: State) -> RevealView:
    setup = state.setup
    if isinstance(setup, Wheel):
        nights = [
            NightView(n, list(map(str, night.outcome.orders)), night.outcome.story) for n, night in setup.nights.items()
        ]
        return RevealView(setup.roll, _power_roles(state), nights, [], None)
    if isinstance(setup, Guardians) and setup.swap and setup.confirmed:
        return RevealView(None, [], [], [seat.name for seat in setup.swap], setup.confirmed.name)
    return RevealView(None, [], [], [], None)
