"""The night as one form, so that no button loses what is chosen elsewhere in it; and the form for powers by day."""

from typing import NamedTuple

from assistant.game.game import Game
from assistant.game.references import find_player
from assistant.game.rulings import day_powers, nights, orders
from assistant.model.errors import InputError
from assistant.model.post import Post
from assistant.model.results import Decision
from assistant.model.roles import Effect
from assistant.model.schema.events import Ruling
from assistant.model.seat import Seat
from assistant.render import night_story
from assistant.rules.nights import choices
from assistant.rules.nights.actions import Attempt, is_same
from assistant.rules.nights.lineup import Lineup
from assistant.rules.nights.sheet import Option, Sheet, Slot
from assistant.web.desk.context import Form, Stale, desk_context
from assistant.web.desk.forms import topics


class Fields(NamedTuple):
    """What the form asks about one slot or one power. Its fields are called `key.option`, `key.target` and so on."""

    key: str
    options: dict[str, Option]
    """By the name of the actor where they differ, and else of the part."""
    targets: list[str]
    most_targets: int
    has_message: bool


def fields_of(lineup: Lineup, options: list[Option], about: object) -> Fields:
    """`about` tells it from the others, and stays the same while they come and go."""
    by_actor = len({option.actor for option in options}) > 1
    named = {option.actor.name if by_actor else option.ability.name: option for option in options}
    legal = {seat for option in options for seat in choices.targets(lineup, *option)}
    return Fields(
        key=desk_context().digest(f"night {lineup.number} {about}"),
        options=named,
        targets=[seat.name for seat in lineup.living if seat in legal],
        most_targets=max((max(choices.target_counts(option.ability)) for option in options), default=0),
        has_message=any(Effect.SEND_MESSAGE in option.ability.effect for option in options),
    )


def slot_fields(sheet: Sheet, slot: Slot) -> Fields:
    return fields_of(sheet.lineup, sheet.options(slot), slot)


def power_fields(lineup: Lineup, power: Option) -> Fields:
    return fields_of(lineup, [power], f"{power.actor.name} by day {power.ability.name}")


def _seat(game: Game, lineup: Lineup, name: str) -> Seat:
    return next((seat for seat in lineup.living if seat.name == name), None) or find_player(game, name)


def _action(game: Game, lineup: Lineup, fields: Fields, form: Form) -> Attempt:
    options = fields.options
    option = next(iter(options.values())) if len(options) == 1 else options.get(form.get(f"{fields.key}.option", ""))
    if option is None:
        raise InputError("Choose who performs it, or which part is used.")
    asked = ("target", "second")[: max(choices.target_counts(option.ability))]
    names = (form.get(f"{fields.key}.{field}") for field in asked)
    targets = tuple(_seat(game, lineup, name) for name in names if name)
    has_message = Effect.SEND_MESSAGE in option.ability.effect
    return Attempt(*option, targets, form.get(f"{fields.key}.message", "").strip() if has_message else "")


def _decision(form: Form, key: str) -> Decision | None:
    return next((decision for decision in Decision if decision == form.get(f"{key}.effect")), None)


def night_ruling(game: Game, form: Form, override: bool) -> Ruling:
    """The button's `answer` is what to do, and then the key of the slot to do it with."""
    if not form["night"].isdecimal() or len(form["night"]) > 3:
        raise Stale
    number, night = nights.night_of(game, int(form["night"]))
    slots = {slot_fields(night.sheet, slot).key: slot for slot in night.sheet.slots}
    verb, _, key = form.get("answer", "all").partition(" ")
    verb, _, code = verb.partition(":")
    match verb, slots.get(key):
        case "take", _:
            return orders.take(game, code, override=override)
        case "dismiss", _:
            return orders.dismiss(game, code)
        case "all", _:
            if chosen := _chosen(game, night.sheet, form):
                return _entered(game, number, chosen, override)
            raise InputError("No target has been chosen or changed, so there is nothing to enter.")
        case "rest", _:
            chosen = _chosen(game, night.sheet, form)
            return _entered(game, number, chosen, override) + nights.pass_the_rest(game, number, but=chosen)
        case "enter", Slot() as slot:
            action = _action(game, night.sheet.lineup, slot_fields(night.sheet, slot), form)
            return nights.enter(game, number, slot, action, override=override)
        case "pass", Slot() as slot:
            return nights.enter(game, number, slot, None, override=override)
        case "withdraw", Slot() as slot:
            return nights.withdraw(game, number, slot, override=override)
        case "random", Slot() as slot:
            return nights.at_random(game, number, slot, override=override)
        case "decide", slot:
            return _decided(game, number, night.sheet, key, slot, form, override)
        case ((Decision.USUAL | Decision.NOTHING), _):
            seat = _seat(game, night.sheet.lineup, key)
            return nights.decide(game, number, Decision(verb), seat, override=override)
    raise Stale


def _chosen(game: Game, sheet: Sheet, form: Form) -> dict[Slot, Attempt]:
    """The actions whose targets are chosen in the form, and that are not what stands."""
    chosen = {}
    for slot in sheet.slots:
        fields = slot_fields(sheet, slot)
        if form.get(f"{fields.key}.target") and fields.options:
            action = _action(game, sheet.lineup, fields, form)
            if not is_same(action, sheet.answers.get(slot)):
                chosen[slot] = action
    return chosen


def _entered(game: Game, number: int, chosen: dict[Slot, Attempt], override: bool) -> Ruling:
    return [event for answer in chosen.items() for event in nights.enter(game, number, *answer, override=override)]


def _decided(game: Game, number: int, sheet: Sheet, key: str, slot: Slot | None, form: Form, override: bool) -> Ruling:
    """Of a slot's by-hand action, or with no slot an overruling."""
    effect, name = _decision(form, key), form.get(f"{key}.player")
    if effect is None:
        raise InputError("Choose what happens.")
    seat = _seat(game, sheet.lineup, name) if name else None
    text = form.get(f"{key}.text", "").strip()
    return nights.decide(game, number, effect, seat, slot.seat if slot else None, text, override=override)


def unsaved(form: Form) -> dict[str, str]:
    """What the next page must still show: all but the fields that the pressed button has dealt with."""
    _, _, key = form.get("answer", "all").partition(" ")
    return {name: value for name, value in form.items() if "." in name and name.partition(".")[0] != key}


def day_ruling(game: Game, form: Form, post: Post | None) -> Ruling:
    lineup = game.state.lineup
    for power in day_powers.open_powers(game.state):
        fields = power_fields(lineup, power)
        if fields.key == form["power"]:
            is_pass = form.get("answer") == "pass"
            action = Attempt(*power) if is_pass else _action(game, lineup, fields, form)
            if power.actor is game.state.avenger and not (is_pass or action.targets):
                raise InputError("Choose a target, or pass.")
            text = form.get(f"{fields.key}.text", "").strip()
            return day_powers.use(game, action, post, _decision(form, fields.key), text)
    raise Stale


HELPERS = {
    **topics.HELPERS,
    "slot_fields": slot_fields,
    "power_fields": power_fields,
    "open_powers": day_powers.open_powers,
    "night_steps": night_story.steps,
    "action_words": night_story.action_words,
    "verdict_words": night_story.verdict_words,
}
"""What the page's template calls."""
