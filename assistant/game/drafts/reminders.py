"""Reminders to those whom the night still waits for. They are there on request, and never due."""

from collections import defaultdict
from dataclasses import dataclass

from assistant.game.drafts.draft import Draft, writer
from assistant.game.game import Game
from assistant.model.parts import HOME_MADE, SIDE_KILL
from assistant.model.roles import Role
from assistant.model.seat import Seat
from assistant.public.game import game_view
from assistant.public.knowledge import has_untold_news
from assistant.render.secret import seat_view
from assistant.rules.nights.sheet import Sheet, Slot
from assistant.rules.state import State


@dataclass(frozen=True)
class AwaitedView:
    kind: str
    """`power`, `kill`, `group kill` or `vengeance`."""
    powers: list[str]
    """The choice of powers that would answer it."""
    may_pass: bool = True


def reminders(game: Game) -> list[Draft]:
    state = game.state
    # Until the day's end is posted, a reminder would tell that the game goes on, or that a Backup has woken.
    if state.won or not state.roles_known or has_untold_news(state):
        return []
    view, drafts = game_view(state), []
    for seat, awaited in _awaited(state).items():
        variables = {"game": view, "you": seat_view(state, seat), "awaited": awaited}
        write = writer(game, "private/reminder", None, variables)
        key, title = f"reminder of {seat.name} in Night {state.day}", f"Reminder for Night {state.day}"
        drafts.append(Draft(key, title, write, to=seat.name, optional=True))
    return drafts


def _awaited(state: State) -> dict[Seat, list[AwaitedView]]:
    if state.avenger:
        return {state.avenger: [AwaitedView("vengeance", [])]}
    if state.tonight is None or (not state.day and state.rules.night_zero == "free result"):
        return {}
    sheet, awaited = state.tonight.sheet, defaultdict(list)
    for slot in sheet.unheard:
        for seat in dict.fromkeys(option.actor for option in sheet.options(slot)):
            if view := _view(sheet, slot, seat, state.roster.as_told(seat)):
                awaited[seat].append(view)
    return {seat: awaited[seat] for seat in state.seats if seat in awaited}


def _view(sheet: Sheet, slot: Slot, seat: Seat, told: Role) -> AwaitedView | None:
    """None where the player knows of no power that would answer it."""
    abilities = [option.ability for option in sheet.options(slot) if option.actor is seat]
    if abilities[0].part is SIDE_KILL:
        kind = "kill" if slot.seat else "group kill"
        return AwaitedView(kind, [SIDE_KILL.name], sheet.may_pass(slot)) if told.kill else None
    dealt = sheet.lineup[seat].role.abilities
    known = [each for each in told.abilities if each.acts]
    names = [each.name for each in known if any(each.part is ability.part for ability in abilities)]
    names += [each.name if each.part is HOME_MADE else each.part.name for each in abilities if each not in dealt]
    names = names or [each.name for each in known]
    return AwaitedView("power", list(dict.fromkeys(names)), sheet.may_pass(slot)) if names else None
