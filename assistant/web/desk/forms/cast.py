"""The cast's table as a form: one field for each seat and column, such as `role 3`."""

from assistant.game.manage.casting import SEAT_KEYS, SeatKeys, keys_of_role
from assistant.game.manage.recasting import change_seats, give_roles
from assistant.gamefile.load import load
from assistant.reading.lists.casts import CastList
from assistant.reading.lists.entries import CastEntry
from assistant.web.desk.context import Feedback, Form, Stale, desk_context
from assistant.web.served_games import ServedGame


def save(served_game: ServedGame, form: Form) -> Feedback:
    """Only the cells that were changed on the page are written, so that an old tab cannot undo a correction."""
    override = "override" in form
    if "list" in form:
        give_roles(served_game.path, form["list"], hosted="hosted" in form, override=override)
        hosted = " The nights are worked out from now on." if "hosted" in form else ""
        return Feedback(f"The roles are saved.{hosted} Check the cast below.")
    with desk_context().ruling:
        players = load(served_game.path).players
        if any(form.get(f"name {place}") != player.name for place, player in enumerate(players)):
            raise Stale
        changes = {place: keys for place in range(len(players)) if (keys := _changed_in_row(form, place))}
        if not changes:
            return Feedback("Nothing was changed.")
        seen = {place: {key: form.get(f"was {key} {place}", "") for key in keys} for place, keys in changes.items()}
        change_seats(served_game.path, changes, seen=seen, override=override)
    return Feedback("The cast is saved.")


def _changed_in_row(form: Form, place: int) -> SeatKeys:
    typed = _row(form, place)
    return {key: value for key, value in typed.items() if value != _text(form, f"was {key} {place}")}


def _row(form: Form, place: int) -> dict[str, str]:
    """A reading that was chosen takes the place of the role."""
    typed = {key: _text(form, f"{key} {place}") for key in SEAT_KEYS if f"{key} {place}" in form}
    role = form.get(f"reading {place}") or typed.get("role")
    return typed | (dict(keys_of_role(role)) if role else {})


def _text(form: Form, key: str) -> str:
    return form.get(key, "").replace("\r\n", "\n").strip()


def corrected(cast: CastList, form: Form) -> CastList:
    """A pasted list as the moderator has corrected it in the table. A row with no name is left out."""
    entries = []
    place = 0
    while f"name {place}" in form:
        keys = _row(form, place)
        role = f"{keys['role']} (side: {keys['side']})" if keys.get("side") else keys.get("role", "")
        if name := _text(form, f"name {place}"):
            details = {key: keys.get(key, "") for key in ("told", "flip", "does")}
            entries.append(CastEntry(name, role, _text(form, f"note {place}"), **details))
        place += 1
    open_doubts = [doubt for number, doubt in enumerate(cast.doubts) if f"settled {number}" not in form]
    return cast._replace(entries=entries if place else cast.entries, doubts=open_doubts)
