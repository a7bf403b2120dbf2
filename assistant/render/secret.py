"""What one player may know, and what everyone may once the game has ended."""

from dataclasses import dataclass

from assistant.model.gamefile import GameFile
from assistant.model.seat import Seat
from assistant.render.night_story import action_words, story
from assistant.render.public import safe_url
from assistant.rules.nights.played import PlayedNight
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
    kit = state.lineup[seat]
    counted = [left for ability in kit.abilities if (left := kit.shots_left(ability)) is not None]
    shots = sum(counted) if counted and state.resolves_nights else None
    traitor, in_group = kit.role.traitor and seat.side is not None, kit.role.in_group
    return SeatView(
        name=seat.name,
        role=seat.role,
        side=seat.side,
        replaces=seat.former[-1] if seat.former else None,
        shots_left=shots,
        results=[result for result in results_of(state, seat) if not unheard_in(state, result.night)],
        partners=[PartnerView(partner.name, partner.role or "") for partner in partners_of(state, seat)],
        power_roles=_power_roles(state) if in_group and state.rules.group_knows_deal else [],
        mafia_thread=safe_url(state.file.mafia_thread)
        if in_group and seat.side == _side_with_the_thread(state)
        else None,
        daytalk=in_group and has_daytalk(state.file),
        in_group=in_group,
        traitor=traitor,
    )


def partners_of(state: State, seat: Seat) -> list[Seat]:
    """Those whom a player is told of. A Traitor knows the group, and as a rule nobody knows a Traitor."""
    group = [other for other in state.seats if other.side == seat.side] if seat.side and seat.side.is_group else []
    known = [other for other in group if state.rules.group_knows_traitor or not state.roster.roles[other].traitor]
    return [other for other in known if other is not seat]


def _side_with_the_thread(state: State) -> str | None:
    """A game has one `mafia_thread`, which two groups must not share."""
    groups = {seat.side for seat in state.seats if seat.side and seat.side.is_group}
    return groups.pop() if len(groups) == 1 else "mafia"


def has_daytalk(file: GameFile) -> bool:
    return bool(file.rules.daytalk)


def unheard_in(state: State, night: int) -> list[str]:
    """The answers that a night which has ended still lacks. Any of them may change any result."""
    return list(map(str, state.nights[night].sheet.unheard)) if night in state.nights and state.roles_known else []


def results_of(state: State, seat: Seat) -> list[ResultView]:
    return [
        ResultView(number, result.target.name if result.target else "", result.text)
        for number, night in state.nights.items()
        for result in night.resolution.results
        if result.seat is seat
    ]


def _power_roles(state: State) -> list[str]:
    dealt = state.file.deals[state.roll - 1].roles if state.roll else ()
    return [text for text in dealt if not state.roster.book.meaning(text).is_vanilla]


def _night_view(number: int, night: PlayedNight) -> NightView:
    actions = sorted(night.sheet.actions, key=lambda action: (action.actor.name, not action.is_side_kill))
    return NightView(number, list(map(action_words, actions)), story(night.resolution))


def reveal_view(state: State) -> RevealView:
    nights = [_night_view(number, night) for number, night in state.nights.items()]
    fortress = state.fortress
    if fortress and fortress.swap and fortress.confirmed:
        return RevealView(None, [], [], [seat.name for seat in fortress.swap], fortress.confirmed.name)
    return RevealView(state.roll, _power_roles(state), nights, [], None)
