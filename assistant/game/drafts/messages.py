"""Private messages: each has one recipient, and is built from that seat's view alone."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from assistant.game.drafts.announcements import has_confirmed
from assistant.game.drafts.draft import Draft, writer
from assistant.game.drafts.ticks import Ticks, tick_key
from assistant.game.game import Game
from assistant.model.advice import Advice, Cure
from assistant.model.errors import InputError
from assistant.model.seat import Seat
from assistant.model.text import listed, same_key
from assistant.render.public import game_view
from assistant.render.secret import ResultView, SeatView, partners_of, results_of, seat_view, unheard_in
from assistant.render.views import GameView
from assistant.rules.state import State


class Message(NamedTuple):
    draft: Draft
    seat: Seat
    place: int
    """The seat's, among the players."""
    sent: bool
    """Ticked off, or no longer needed: the player is dead, or the game is over."""
    missing: str = ""
    """Why it cannot be made whole. Its draft then has no text, and raises this instead."""


def messages_of(game: Game) -> list[Message]:
    """Each seat's role message as it stands now, and every result so far."""
    state, view, ticks = game.state, game_view(game.state), Ticks(game.file.events)
    seats = [seat for seat in state.seats if seat.role and not _has_moved_on(state, seat)]
    return [message for seat in seats for message in _messages_for(game, view, ticks, seat)]


def _has_moved_on(state: State, seat: Seat) -> bool:
    """Whether a dead seat's holder has since taken another."""
    if seat in state.living:
        return False
    namesakes = [other for other in state.seats if other is not seat and same_key(other.name) == same_key(seat.name)]
    return any(other in state.living or other is state.roster.held_by(seat.name) for other in namesakes)


def _messages_for(game: Game, view: GameView, ticks: Ticks, seat: Seat) -> Iterator[Message]:
    state, you = game.state, seat_view(game.state, seat)
    dead, place, recipient = seat not in state.living, state.seats.index(seat), _recipient(state, seat)
    # A newcomer's role message tells the results from before they came.
    came = max((news.day for news in state.news if news.kind == "replacement" and news.subject is seat), default=0)
    inherited = [result for result in you.results if result.night < came]

    missing = _missing_from_role(game, seat)
    key = tick_key(f"role of {recipient}", _role_facts(state, seat, you, inherited))
    role_sent = not missing and ticks.hold(seat, key, f"role of {seat.name}")
    title = f"Role message{f', replacing {you.replaces}' if you.replaces else ''}"
    write = _refusing(missing) if missing else writer(game, "private/role", None, {"game": view, "you": you})
    written_by_hand = bool(missing) and has_confirmed(game, seat)
    done = role_sent or written_by_hand or dead or state.won is not None
    yield Message(Draft(key, title, write, to=seat.name), seat, place, done, missing)

    for result in results_of(state, seat):
        missing = _missing_from_night(state, result.night)
        key = tick_key(f"result of {recipient} from Night {result.night}", _result_facts(state, result))
        bare_key = f"result of {_first_holder(seat)} from Night {result.night}: {result.text}"
        variables = {"game": view, "you": you, "result": result}
        write = _refusing(missing) if missing else writer(game, "private/result", None, variables)
        sent = ticks.hold(seat, key, bare_key) or (role_sent and result in inherited)
        out_of_use = state.over or (dead and result.night + 1 < state.day)
        draft = Draft(key, f"Result from Night {result.night}", write, to=seat.name)
        yield Message(draft, seat, place, sent or out_of_use, missing)


def _first_holder(seat: Seat) -> str:
    return (seat.former or [seat.name])[0]


def _recipient(state: State, seat: Seat) -> str:
    """A person in a seat: one person may hold several in turn."""
    if seat.former:
        return f"{seat.name} in {seat.former[0]}'s seat"
    is_first = seat is next(other for other in state.seats if _first_holder(other) == seat.name)
    return seat.name if is_first else f"{seat.name} in seat {state.seats.index(seat) + 1}"


def _role_facts(state: State, seat: Seat, you: SeatView, inherited: list[ResultView]) -> list[object]:
    """Not what the player learns in play: their later results, their shots, or that a partner was replaced."""
    partners = sorted((_first_holder(partner), partner.role) for partner in partners_of(state, seat))
    results = [_result_facts(state, result) for result in inherited]
    return [you.role, you.side, partners, you.power_roles, you.mafia_thread, you.daytalk, results]


def _result_facts(state: State, result: ResultView) -> list[object]:
    return [result.target and _first_holder(state.roster[result.target]), result.text]


def _refusing(missing: str) -> Callable[[str, str | None], str]:
    def write(flavour: str, dialect: str | None) -> str:
        raise InputError(missing)

    return write


def _missing_from_role(game: Game, seat: Seat) -> str:
    """A group's message needs everybody's side, since anyone without one may be a partner."""
    seats = game.state.seats
    needed = seats if seat.side and seat.side.is_group else [seat]
    if roleless := [other.name for other in needed if not other.role and other.side in (None, seat.side)]:
        return Advice(f"A role message waits for the role of {listed(roleless)}.", Cure.ROLES)
    if sideless := [other.name for other in needed if not other.side]:
        return Advice(f"A role message waits for the side of {listed(sideless)}, which is never guessed.", Cure.SIDES)
    if seat.side and not seat.side.is_usual and sum(s.side == seat.side for s in seats) > 1:
        cure = "Write their role messages yourself, and note their confirmations."
        return f'It is not known whether the players of the side "{seat.side}" know each other. {cure}'
    return ""


def _missing_from_night(state: State, night: int) -> str:
    if unheard := unheard_in(state, night):
        cure = f"Enter an action or a pass for {listed(unheard)}."
        return f"Night {night}'s results are not drafted until its actions are all in. {cure}"
    return ""
