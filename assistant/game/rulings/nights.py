"""Nights, as the moderator enters and previews them."""

import re
from collections.abc import Iterator, Sequence

from assistant.game.game import Game
from assistant.game.references import find_player
from assistant.game.rulings.build import guard_night
from assistant.model import events
from assistant.model.errors import IllegalRuling, InputError
from assistant.model.fields import loose
from assistant.model.parts import PARTS, SIDE_KILL
from assistant.model.roles import MAFIA, Ability
from assistant.model.seat import Seat
from assistant.render.night_story import third_person
from assistant.rules.nights import choices
from assistant.rules.nights.actions import Action
from assistant.rules.nights.played import PlayedNight
from assistant.rules.nights.sheet import Sheet, Slot, ability_called

Answer = tuple[Slot, Action | None]
"""With None for a pass."""

_PASSES = ("pass", "idle", "skip", "holster")
_ANY_ROLE = ("target", "visit", "use", "activate", "on")
_VERBS = {*SIDE_KILL.verbs, *_PASSES, *_ANY_ROLE, *(verb for part in PARTS.values() for verb in part.verbs)}
_FORMS = 'Write it as "Marigold protects Quill", "Pike kills Quill", "Pike activates", "Marigold passes" or "no kill".'


def night_of(game: Game, number: int | None = None) -> tuple[int, PlayedNight]:
    """The open night; or by day the last one; or the one asked for."""
    state = game.state
    if not state.resolves_nights:
        raise IllegalRuling(f"A {game.file.setup} game has no night actions.")
    if state.tonight and number in (None, state.day):
        return state.day, state.tonight
    number = max(state.nights, default=0) if number is None else number
    if number not in state.nights:
        raise IllegalRuling("That night has not begun. Enter its actions when it has.")
    return number, state.nights[number]


def enter(game: Game, number: int, slot: Slot, action: Action | None, *, override: bool = False) -> list[events.Event]:
    """One answer: an action, or with None a pass."""
    sheet = night_of(game, number)[1].sheet
    if action or sheet.answers.get(slot):
        guard_night(game, number, override)
    if action is None:
        return [events.Pass.model_validate(_keys_for(sheet, number, slot))]
    names = dict(zip(("target", "second_target"), (seat.name for seat in action.targets), strict=False))
    keys = _keys(sheet, number, action.actor, action.ability)
    return [events.Action.model_validate({**keys, **names, "message": action.message})]


def withdraw(game: Game, number: int, slot: Slot, *, override: bool = False) -> list[events.Event]:
    sheet = night_of(game, number)[1].sheet
    if slot not in sheet.answers:
        raise IllegalRuling(f"Nothing has been entered for {slot} on Night {number}.")
    guard_night(game, number, override)
    return [events.Withdraw.model_validate(_keys_for(sheet, number, slot))]


def _keys_for(sheet: Sheet, number: int, slot: Slot) -> dict[str, object]:
    if options := sheet.options(slot, even_busy=True):
        return _keys(sheet, number, *options[0])
    if slot.seat is None:
        raise IllegalRuling(f"No {slot.owner} member can kill tonight, so there is nothing to pass.")
    return {"night": number, "player": slot.seat.name, "action": "role"}  # The rules will say why not.


def _keys(sheet: Sheet, number: int, actor: Seat, ability: Ability) -> dict[str, object]:
    is_only = ability.part is not SIDE_KILL and len(_parts(sheet, actor)) == 1
    return {"night": number, "player": actor.name, "action": "role" if is_only else ability.name}


def _parts(sheet: Sheet, seat: Seat) -> list[Ability]:
    return [ability for ability in choices.powers(sheet.lineup, seat) if ability.part is not SIDE_KILL]


def chosen(game: Game, number: int, actor: Seat, part: str, targets: Sequence[Seat] = (), message: str = "") -> Answer:
    """`part` is as an event's `action`: "kill", "role" or a part's name."""
    sheet = night_of(game, number)[1].sheet
    ability = ability_called(sheet.lineup, actor, part, targeted=bool(targets))
    return sheet.slot_of(actor, ability), Action(actor, ability, tuple(targets), message)


def slot_called(game: Game, number: int, owner: str, part: str = "") -> Slot:
    """By a form's words for it: a player's name, or a group's side (empty for the mafia), and any part's name."""
    sheet, roster = night_of(game, number)[1].sheet, game.state.roster
    if not roster.named(owner):
        return find_slot(game, number, f"{owner or MAFIA} kill")
    seat = roster.among(owner, sheet.lineup.living)
    return sheet.slot_of(seat, ability_called(sheet.lineup, seat, part or "role"))


def find_slot(game: Game, number: int, typed: str) -> Slot:
    """A player's role by their name or the role's, or a side's kill."""
    sheet = night_of(game, number)[1].sheet
    words = loose(typed).removeprefix("the")
    kills = [slot for slot in sheet.slots if slot.seat is None] or [Slot(MAFIA)]
    for slot in kills:
        if re.fullmatch(rf"{re.escape(loose(str(slot.owner)))}('?s)?(kill)?", words):
            return slot
    if words in ("kill", "scum"):
        if len(kills) > 1:
            raise IllegalRuling(f'Say whose kill it is, as in "{kills[0]}".')
        return kills[0]
    seat = _actor(game, typed, sheet)
    own = [slot for slot in sheet.slots if slot.seat is seat]
    shared = [slot for slot in kills if any(option.actor is seat for option in sheet.options(slot))]
    return min((*own, *shared, Slot(seat)), key=lambda slot: (slot not in own, slot.ability is not None))


def _actor(game: Game, typed: str, sheet: Sheet) -> Seat:
    roster, words = game.state.roster, typed.lower().removeprefix("the ")
    own = roster.book.own(words)
    wanted = None if roster.named(typed) else loose(own.name if own else words)
    holders = [seat for seat, role in roster.roles.items() if wanted in (loose(role.text), loose(role.title))]
    return holders[0] if wanted and len(holders) == 1 else find_player(game, typed, list(sheet.lineup.living))


def understand(game: Game, number: int, sentence: str) -> Answer:
    """An action in plain words."""
    if loose(sentence).strip(".") in ("nokill", "nobodykills"):
        return find_slot(game, number, "kill"), None
    failure = InputError(f'"{sentence}" is not an action that mafiamod can read. {_FORMS}')
    for who, verb, whom in _readings(sentence):
        try:
            return _answer(game, number, who, verb, whom)
        except InputError as error:  # A name may itself hold a verb, so another split may still fit.
            failure = error
    raise failure


def _readings(sentence: str) -> Iterator[tuple[str, str, str]]:
    words = sentence.split()
    for index, word in enumerate(words[1:], 1):
        word = word.lower().strip(".:,!")
        if verb := next(
            (form for form in (word, word.removesuffix("s"), word.removesuffix("es")) if form in _VERBS), None
        ):
            yield " ".join(words[:index]), verb, " ".join(words[index + 1 :])


def _answer(game: Game, number: int, who: str, verb: str, whom: str) -> Answer:
    sheet = night_of(game, number)[1].sheet
    living = list(sheet.lineup.living)
    nobody = loose(whom).strip(".") in ("nobody", "noone") and not game.state.roster.named(whom)
    if verb in _PASSES or nobody:
        return _passed(game, number, who, verb, whom), None
    if verb in SIDE_KILL.verbs and loose(who) in ("mafia", "themafia", "scum"):
        raise IllegalRuling(
            'Say which of the mafia performs the kill, as in "Pike kills Quill": it can be seen and blocked.'
        )
    actor = _actor(game, who, sheet)
    if verb in ("use", "activate"):  # "Pike uses Strongman", "Marigold uses Doctor on Quill"
        part, _, whom = f" {whom}".partition(" on ")
        part = part.strip() if len(_parts(sheet, actor)) > 1 and part.strip() else "role"
    else:
        part = _part_for(sheet, actor, verb)
    return chosen(game, number, actor, part, [find_player(game, whom, living)] if whom else [])


def _part_for(sheet: Sheet, actor: Seat, verb: str) -> str:
    parts = _parts(sheet, actor)
    fitting = [ability for ability in parts if verb in ability.part.verbs]
    if verb in SIDE_KILL.verbs and (sheet.lineup[actor].role.kill or not fitting):
        return "kill"
    if len(fitting) == 1:
        return fitting[0].name
    known = [ability for ability in parts if ability.part.verbs and not ability.by_hand]
    if known and len(known) == len(parts) and not fitting and verb not in _ANY_ROLE:
        usual = f"{actor.name} {third_person(known[0].part.verbs[0])} ..."
        raise IllegalRuling(f'{actor.name} is the {actor.role}. Check the name, or write "{usual}".')
    return "role"


def _passed(game: Game, number: int, who: str, verb: str, whom: str) -> Slot:
    sheet = night_of(game, number)[1].sheet
    seat = game.state.names.match(who, list(sheet.lineup.living)).seat
    kill = sheet.lineup[seat].role.kill if seat else None
    of_the_kill = verb in SIDE_KILL.verbs or "kill" in whom.lower()
    slot = sheet.slot_of(seat, kill) if seat and kill and of_the_kill else find_slot(game, number, who)
    standing = sheet.answers.get(slot)
    if standing and not slot.seat and verb in _PASSES and seat not in (None, standing.actor):
        raise IllegalRuling(
            f'{standing.actor.name} performs the kill, so {who} has nothing to pass. To drop it: "no kill".'
        )
    return slot
