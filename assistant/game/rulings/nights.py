"""The wheel's nights, as the moderator enters and previews them."""

import re
from collections.abc import Iterator

from assistant.game.game import Game
from assistant.game.references import find_player
from assistant.game.rulings.build import guard_night
from assistant.model import events
from assistant.model.errors import IllegalRuling, InputError
from assistant.model.fields import loose
from assistant.model.seat import Seat
from assistant.rules.orders import PlayedNight, Slot
from assistant.rules.roles import WHEEL, Role, role_called, role_of

_KILLS = ("kill", "shoot", "attack")
_PASSES = ("pass", "passe", "idle", "skip", "holster")
_ANY_ROLE = ("target", "visit", "use", "activate", "on")
_SYNONYMS = {
    "protect": ("heal", "save", "guard"),
    "jail": ("jailkeep", "jk"),
    "block": ("roleblock",),
    "track": ("follow",),
    "watche": ("watch",),
    "investigate": ("check", "inspect", "cop", "rolecop"),
    "check": ("detect", "investigate"),
}
_FORMS = 'Write it as "Marigold protects Quill", "Pike kills Quill", "Pike activates", "Marigold passes" or "no kill".'


def night_of(game: Game, number: int | None = None) -> tuple[int, PlayedNight]:
    """The open night; or by day the last one; or the one asked for."""
    state = game.state
    if not state.resolves_nights:
        raise IllegalRuling(f"Only the wheel has night actions, and this is a {game.file.setup} game.")
    if state.tonight and number in (None, state.day):
        return state.day, state.tonight
    number = number or max(state.nights, default=0)
    if number not in state.nights:
        raise IllegalRuling("That night has not begun. Enter its actions when it has.")
    return number, state.nights[number]


def enter(
    game: Game, number: int, slot: Slot, actor: Seat | None, target: Seat | None, *, override: bool = False
) -> list[events.Event]:
    """One answer: an action, or with no actor a pass."""
    orders = night_of(game, number)[1].orders
    if actor or orders.answers.get(slot):
        guard_night(game, number, override)
    player = actor or slot.seat or next(iter(orders.actors(slot)), None)
    if player is None:
        raise IllegalRuling("No mafia member is free to kill tonight, so there is nothing to pass.")
    action: events.ActionKind = "role" if slot.seat else "kill"
    if actor is None:
        return [events.Pass(night=number, player=player.name, action=action)]
    return [events.Action(night=number, player=player.name, action=action, target=target.name if target else None)]


def withdraw(game: Game, number: int, slot: Slot, *, override: bool = False) -> list[events.Event]:
    orders = night_of(game, number)[1].orders
    if slot not in orders.answers:
        raise IllegalRuling(f"Nothing has been entered for {slot} on Night {number}.")
    guard_night(game, number, override)
    player = slot.seat or orders.actors(slot)[0]
    return [events.Withdraw(night=number, player=player.name, action="role" if slot.seat else "kill")]


def find_slot(game: Game, number: int, typed: str) -> Slot:
    """A player's role by their name or the role's, or the kill."""
    orders = night_of(game, number)[1].orders
    if re.fullmatch(r"(the)?(mafia('?s)?|scum|(mafia('?s)?)?kill)", loose(typed)):
        return Slot(None)
    seat = _actor(game, typed, orders.living)
    return Slot(None) if Slot(seat) not in orders.slots and seat in orders.actors(Slot(None)) else Slot(seat)


def _actor(game: Game, typed: str, living: list[Seat]) -> Seat:
    role = None if game.state.roster.named(typed) else role_called(typed.lower().removeprefix("the "))
    holders = [seat for seat in game.state.seats if role and role_of(seat) is role]
    return holders[0] if len(holders) == 1 else find_player(game, typed, living)


def understand(game: Game, number: int, sentence: str) -> tuple[Slot, Seat | None, Seat | None]:
    """The slot, the actor (None for a pass) and the target of an action in plain words."""
    if loose(sentence).strip(".") in ("nokill", "nobodykills"):
        return Slot(None), None, None
    failure = InputError(f'"{sentence}" is not an action that mafiamod can read. {_FORMS}')
    for who, verb, whom in _readings(sentence):
        try:
            return _answer(game, number, who, verb, whom)
        except InputError as error:  # A name may itself hold a verb, so another split may still fit.
            failure = error
    raise failure


def _verbs(role: Role | None) -> set[str]:
    own = role.verb.removesuffix("s") if role else ""
    return {own, *_SYNONYMS.get(own, ()), *(["protect"] if role and role.protects else []), *_ANY_ROLE} - {""}


def _readings(sentence: str) -> Iterator[tuple[str, str, str]]:
    known = {*_KILLS, *_PASSES, *(verb for role in WHEEL for verb in _verbs(role))}
    words = sentence.split()
    for index, word in enumerate(words[1:], 1):
        word = word.lower().strip(".:,!")
        if verb := next((form for form in (word, word.removesuffix("s")) if form in known), None):
            yield " ".join(words[:index]), verb, " ".join(words[index + 1 :])


def _answer(game: Game, number: int, who: str, verb: str, whom: str) -> tuple[Slot, Seat | None, Seat | None]:
    living = night_of(game, number)[1].orders.living
    nobody = loose(whom).strip(".") in ("nobody", "noone") and not game.state.roster.named(whom)
    if verb in _PASSES or nobody:
        slot = Slot(None) if verb in _KILLS or "kill" in whom.lower() else find_slot(game, number, who)
        kill = night_of(game, number)[1].orders.answers.get(Slot(None))
        if (
            kill
            and not slot.seat
            and verb in _PASSES
            and game.state.names.match(who, living).seat not in (None, kill.actor)
        ):
            raise IllegalRuling(
                f'{kill.actor.name} performs the kill, so {who} has nothing to pass. To drop it: "no kill".'
            )
        return slot, None, None
    if verb in _KILLS and loose(who) in ("mafia", "themafia", "scum"):
        raise IllegalRuling(
            'Say which of the mafia performs the kill, as in "Pike kills Quill": it can be seen and blocked.'
        )
    actor = _actor(game, who, living)
    role = role_of(actor)
    if verb in _KILLS:
        return Slot(None), actor, find_player(game, whom, living) if whom else None
    if role and role.verb and verb not in _verbs(role):
        raise IllegalRuling(
            f'{actor.name} is the {role.name}. Check the name, or write "{actor.name} {role.verb} ...".'
        )
    if verb in ("use", "activate"):  # "Pike uses Strongman", "Marigold uses Doctor on Quill"
        whom = f" {whom}".partition(" on ")[2]
    return Slot(actor), actor, find_player(game, whom, living) if whom else None
