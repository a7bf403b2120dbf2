"""The desk's forms, as rulings. Each gives the events to write, and words for what was done that tell no secret."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from assistant.game.drafts.draft import Draft
from assistant.game.game import Game
from assistant.game.references import at, find_location, find_player, find_post
from assistant.game.reports import activity
from assistant.game.rulings import build, deadlines, fortress, nights
from assistant.game.rulings.flags import Choice, choices
from assistant.game.rulings.suggestions import suggestions
from assistant.model import events
from assistant.model.errors import InputError
from assistant.model.post import Post
from assistant.model.seat import Seat
from assistant.rules.orders import Slot
from assistant.rules.records import Flag
from assistant.web.desk.context import Stale, desk_context
from assistant.web.desk.todo import every_draft, todo

Form = Mapping[str, str]
Events = list[events.Event]


class RulingForm(NamedTuple):
    ruling: Callable[[Game, Form], Events]
    done: str
    secret: bool = False
    """Why it is refused may tell a role."""


def draft_id(draft: Draft) -> str:
    return desk_context().digest(f"draft {draft.key}")


def find_draft(game: Game, wanted: str) -> Draft:
    if draft := next((draft for draft in every_draft(game) if draft_id(draft) == wanted), None):
        return draft
    raise Stale


def choice_id(flag: Flag, choice: Choice) -> str:
    """It covers the events, and so the version of the post that the moderator was shown."""
    return desk_context().digest(f"choice {flag.kind} {flag.reason} {choice.events}")


def _choose(game: Game, form: Form) -> Events:
    for flag in todo(game, shown=True).flags:
        for choice in choices(game, flag):
            if choice_id(flag, choice) == form["choice"]:
                return choice.events
    raise Stale


def _suggested(game: Game, form: Form) -> Events:
    if suggestion := next((each for each in suggestions(game) if each.key == form["key"]), None):
        return suggestion.events
    raise Stale


def _since(game: Game, form: Form) -> Post | None:
    return find_post(game, form["post"]) if form.get("post", "").strip() else None


def _number(form: Form, key: str) -> int | None:
    typed = form.get(key, "").strip()
    if typed and not (typed.isdecimal() and len(typed) < 4 and int(typed)):
        raise InputError(f'"{typed}" is not the number of a {key}. Give one from 1 to 999.')
    return int(typed) if typed else None


def _seat(game: Game, form: Form, key: str = "player") -> Seat:
    return find_player(game, form[key], game.state.seats)


def _side(form: Form) -> str | None:
    if form["side"] not in ("town", "mafia", "nobody"):
        raise InputError("Choose the town, the mafia or nobody.")
    return None if form["side"] == "nobody" else form["side"]


def _end_day(game: Game, form: Form) -> Events:
    player = None if form["player"] == "" else _seat(game, form).name
    return build.end_day(game, player, _since(game, form), _number(form, "day"), "override" in form)


def _award(game: Game, form: Form) -> Events:
    keys = {**at(game, _since(game, form)), "location": find_location(form["location"]), "side": _side(form)}
    return [events.Award.model_validate(keys)]


def _vote(game: Game, form: Form) -> Events:
    post = find_post(game, form["post"])
    return build.vote(game, post, form["target"] or None, form.get("voter") or None)


def _swap(game: Game, form: Form) -> Events:
    one, _, other = form["pair"].partition("\t")
    return fortress.swap(game, one, other, "override" in form)


def _night_action(game: Game, form: Form) -> Events:
    number, override = nights.night_of(game, _number(form, "night"))[0], "override" in form
    slot = Slot(_seat(game, form, "slot") if form["slot"] else None)
    if form.get("answer") == "withdraw":
        return nights.withdraw(game, number, slot, override=override)
    if form.get("answer") == "pass":
        return nights.enter(game, number, slot, None, None, override=override)
    target = _seat(game, form, "target") if form.get("target") else None
    return nights.enter(game, number, slot, slot.seat or _seat(game, form, "actor"), target, override=override)


ACTIONS: dict[str, RulingForm] = {
    "sent": RulingForm(lambda g, f: build.mark_posted(g, find_draft(g, f["draft"])), "The message is ticked off."),
    "posted": RulingForm(lambda g, f: build.mark_posted(g, find_draft(g, f["draft"])), "It is marked as posted."),
    "choose": RulingForm(_choose, "You have ruled on the post."),
    "suggested": RulingForm(_suggested, "That is entered."),
    "note": RulingForm(lambda g, f: build.set_note(g, f["text"].replace("\r\n", "\n")), "The notes are saved."),
    "deadline": RulingForm(
        lambda g, f: deadlines.set_deadline(g, f["when"], _since(g, f), "next_day" in f), "The deadline is set."
    ),
    "extend": RulingForm(lambda g, f: deadlines.extend(g, f["by"]), "The deadline is moved."),
    "pause": RulingForm(lambda g, f: deadlines.pause(g), "The deadline is paused."),
    "resume": RulingForm(lambda g, f: deadlines.resume(g), "The deadline runs again."),
    "answered": RulingForm(lambda g, f: activity.answered(g, [find_post(g, f["post"])]), "The question is closed."),
    "prodded": RulingForm(lambda g, f: activity.prod_given(g, _seat(g, f)), "The prod is counted."),
    "away": RulingForm(lambda g, f: activity.set_away(g, _seat(g, f), f["until"]), "That is noted."),
    "ready": RulingForm(lambda g, f: [events.Ready(player=_seat(g, f).name)], "The confirmation is noted."),
    "replace": RulingForm(
        lambda g, f: build.replace_player(g, _seat(g, f).name, f["by"], _since(g, f)), "The seat has changed hands."
    ),
    "alias": RulingForm(
        lambda g, f: build.add_alias(g, _seat(g, f).name, f["name"], _since(g, f)), "The name is kept."
    ),
    "day": RulingForm(lambda g, f: build.start_day(g, _number(f, "day"), _since(g, f)), "The day is started."),
    "end-day": RulingForm(_end_day, "Your ruling on the day is in."),
    "kill": RulingForm(
        lambda g, f: [events.Kill(**at(g, _since(g, f)), player=_seat(g, f).name)], "The death is entered."
    ),
    "reset": RulingForm(lambda g, f: [events.Reset(**at(g, _since(g, f)))], "All votes are dropped."),
    "win": RulingForm(
        lambda g, f: [events.Win.model_validate({**at(g, _since(g, f)), "side": _side(f)})], "The ruling is entered."
    ),
    "vote": RulingForm(_vote, "You have ruled on the post."),
    "ignore": RulingForm(lambda g, f: [events.Ignore(**at(g, find_post(g, f["post"])))], "That post is not read."),
    "accept": RulingForm(lambda g, f: build.accept(g, [find_post(g, f["post"])]), "The reading stands."),
    "place": RulingForm(
        lambda g, f: fortress.place(g, _seat(g, f).name, f["location"], _since(g, f)), "The player is placed."
    ),
    "award": RulingForm(_award, "The ruling is entered."),
    "swap": RulingForm(_swap, "The swap is entered.", secret=True),
    "confirm": RulingForm(
        lambda g, f: fortress.confirm(g, f["player"], "override" in f), "The choice is entered.", secret=True
    ),
    "random": RulingForm(lambda g, f: fortress.choose_at_random(g), "The dice have chosen.", secret=True),
    "action": RulingForm(_night_action, "The night is updated.", secret=True),
}
