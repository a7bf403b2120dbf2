"""The desk's forms, as rulings. Each gives the events to write, and words for what was done that tell no secret."""

import inspect
from collections.abc import Callable
from typing import NamedTuple, NewType

from assistant.game.drafts.draft import Draft
from assistant.game.game import Game
from assistant.game.references import find_player, find_post
from assistant.game.reports import activity
from assistant.game.rulings import amending, build, deadlines, fortress, lots, seats
from assistant.game.rulings.flags import Choice, choices
from assistant.game.rulings.given import Given, rulings_given
from assistant.game.rulings.player_requests import open_requests
from assistant.game.rulings.suggestions import suggestions
from assistant.model.errors import InputError
from assistant.model.post import Post
from assistant.model.schema.events import Ruling
from assistant.model.seat import Seat
from assistant.rules.records import Flag
from assistant.web.desk.context import Form, desk_context, still_there
from assistant.web.desk.forms import night_form
from assistant.web.desk.todo import every_draft, todo

Chosen = NewType("Chosen", str)
"""A field that has no default: the form is refused unless something is chosen in it."""
NOBODY = "\tnobody"
"""The value of the option that stands for no player. No name has a tab."""


class RulingForm(NamedTuple):
    build: Callable[..., Ruling]
    """It takes the game, and then what the form's fields of the same names hold."""
    done: str
    secret: bool = False
    """Why it is refused may tell a role."""
    keeps: Callable[[Form], Form] = lambda form: {}
    """What the next page still shows of the form, after it has been taken."""

    def events(self, game: Game, form: Form) -> Ruling:
        _, *wanted = inspect.signature(self.build).parameters.values()
        return self.build(game, **{each.name: _READERS[each.annotation](game, form, each.name) for each in wanted})


def draft_id(draft: Draft) -> str:
    return desk_context().digest(f"draft {draft.key}")


def find_draft(game: Game, wanted: str) -> Draft:
    return still_there(draft for draft in every_draft(game) if draft_id(draft) == wanted)


def choice_id(flag: Flag, choice: Choice) -> str:
    """It covers the events, and so the version of the post that the moderator was shown."""
    return desk_context().digest(f"choice {flag.kind} {flag.reason} {choice.events}")


def _choose(game: Game, choice: str) -> Ruling:
    flags = todo(game, shown=True).flags
    return still_there(each for flag in flags for each in choices(game, flag) if choice_id(flag, each) == choice).events


def _suggested(game: Game, key: str) -> Ruling:
    return still_there(each for each in suggestions(game) if each.key == key).events


def _requested(game: Game, post: Post, label: str) -> Ruling:
    offered = (choice for request in open_requests(game) if request.post is post for choice in request.choices)
    return still_there(choice for choice in offered if choice.label == label).events


def ruling_id(given: Given) -> str:
    """Not its number, which would tell how many secret rulings came before it."""
    return desk_context().digest(f"ruling {given}")


def take_back(game: Game, wanted: str, override: bool) -> amending.Change:
    """With none wanted, the last."""
    chosen = [still_there(given for given in rulings_given(game.file) if ruling_id(given) == wanted)] if wanted else []
    return amending.undo(game, override, chosen)


def _number(form: Form, key: str) -> int | None:
    typed = form.get(key, "").strip()
    if typed and not (typed.isdecimal() and len(typed) < 4 and int(typed)):
        raise InputError(f'"{typed}" is not the number of a {key}. Give one from 1 to 999.')
    return int(typed) if typed else None


def _seat(game: Game, form: Form, key: str = "player") -> Seat:
    return find_player(game, form[key], game.state.seats)


def _chosen(game: Game, form: Form, key: str) -> Chosen:
    if not form.get(key):
        raise InputError("Nothing was changed, since nothing was chosen. Choose from the list.")
    return Chosen(form[key])


_READERS: dict[object, Callable[[Game, Form, str], object]] = {
    str: lambda game, form, key: form[key],
    str | None: lambda game, form, key: form.get(key) or None,
    int | None: lambda game, form, key: _number(form, key),
    bool: lambda game, form, key: key in form,
    Chosen: _chosen,
    Seat: _seat,
    Post: lambda game, form, key: find_post(game, form[key]),
    Post | None: lambda game, form, key: find_post(game, form[key]) if form.get(key, "").strip() else None,
    Draft | None: lambda game, form, key: find_draft(game, form[key]),
    Form: lambda game, form, key: form,
}
"""How a field is read, by the annotation of the parameter that it fills."""


def _end_day(game: Game, player: Chosen, post: Post | None, day: int | None, override: bool) -> Ruling:
    return build.end_day(game, None if player == NOBODY else player, post, day, override)


def _vote(game: Game, post: Post, target: Chosen, voter: str | None) -> Ruling:
    return build.vote(game, post, None if target == NOBODY else target, voter)


def _win(game: Game, side: Chosen) -> Ruling:
    return build.win(game, side)


def _swap(game: Game, pair: str, override: bool) -> Ruling:
    one, _, other = pair.partition("\t")
    return fortress.swap(game, one, other, override)


ACTIONS: dict[str, RulingForm] = {
    "sent": RulingForm(build.mark_posted, "The message is ticked off."),
    "posted": RulingForm(build.mark_posted, "It is marked as posted."),
    "choose": RulingForm(_choose, "You have ruled on the post."),
    "suggested": RulingForm(_suggested, "That is entered."),
    "note": RulingForm(build.set_note, "The notes are saved."),
    "deadline": RulingForm(deadlines.set_deadline, "The deadline is set."),
    "extend": RulingForm(deadlines.extend, "The deadline is moved."),
    "pause": RulingForm(deadlines.pause, "The deadline is paused."),
    "resume": RulingForm(deadlines.resume, "The deadline runs again."),
    "answered": RulingForm(activity.answered, "The question is closed."),
    "prodded": RulingForm(activity.prod_given, "The prod is counted."),
    "away": RulingForm(activity.set_away, "That is noted."),
    "requested": RulingForm(_requested, "That is noted."),
    "seek": RulingForm(seats.seek_replacement, "The call for a replacement is under Now."),
    "stay": RulingForm(seats.let_stay, "They keep the seat."),
    "account": RulingForm(build.add_account, "The account now posts for that seat."),
    "ready": RulingForm(build.ready, "The confirmation is noted."),
    "replace": RulingForm(build.replace_player, "The seat has changed hands."),
    "alias": RulingForm(build.add_alias, "The name is kept."),
    "day": RulingForm(build.start_day, "The day is started."),
    "end-day": RulingForm(_end_day, "Your ruling on the day is in."),
    "lot": RulingForm(lots.draw_lot, "The lot is drawn, and the day’s end is ready to post.", secret=True),
    "revive": RulingForm(build.revive, "The return is entered."),
    "reveal": RulingForm(build.reveal, "The players can see that role."),
    "settled": RulingForm(build.settled, "That is noted.", secret=True),
    "kill": RulingForm(build.kill, "The death is entered."),
    "reset": RulingForm(build.reset, "All votes are dropped."),
    "win": RulingForm(_win, "The ruling is entered."),
    "vote": RulingForm(_vote, "You have ruled on the post."),
    "ignore": RulingForm(build.ignore, "That post is not read."),
    "accept": RulingForm(build.accept, "The reading stands."),
    "place": RulingForm(fortress.place, "The player is placed."),
    "award": RulingForm(fortress.award, "The ruling is entered."),
    "swap": RulingForm(_swap, "The swap is entered.", secret=True),
    "confirm": RulingForm(fortress.confirm, "The choice is entered.", secret=True),
    "random": RulingForm(fortress.choose_at_random, "The dice have chosen.", secret=True),
    "action": RulingForm(night_form.night_ruling, "The night is updated.", secret=True, keeps=night_form.unsaved),
    "use": RulingForm(night_form.day_ruling, "That is entered.", secret=True),
}
