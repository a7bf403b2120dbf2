"""The desk's forms for the sections of the opening post."""

from typing import Any

from assistant.game.drafts.first_post import opening, our_wording
from assistant.game.game import Game
from assistant.game.manage.sections import change_section, section_called, sections, unused_note
from assistant.model.errors import InputError, MafiamodError
from assistant.model.schema.fields import loose
from assistant.model.schema.gamefile import GameFile
from assistant.model.schema.sections import MAX_OWN_TEXT
from assistant.web.desk.context import Feedback, Form
from assistant.web.desk.forms.actions import draft_id
from assistant.web.served_games import ServedGame


def variables(file: GameFile) -> dict[str, Any]:
    return {
        "sections": sections(file),
        "our_wording": _wording,
        "opening_id": lambda game: draft_id(opening(game)),
        "longest_text": MAX_OWN_TEXT,
    }


def _wording(game: Game | None, key: str) -> str:
    try:
        return our_wording(game, key) if game else ""
    except MafiamodError:  # A broken template is reported with the draft, and is mended on this page.
        return ""


def save(served_game: ServedGame, form: Form) -> Feedback:
    """The button that was pressed says how: `add`, `save`, `drop` or `default`."""
    name, how, text = form["section"], form.get("how"), form.get("text", "").replace("\r\n", "\n").strip()
    game = served_game.look().game
    if how in ("add", "save") and not text:
        raise InputError("Write the section’s text first.")
    if game and how == "add" and any(loose(name) in (loose(s.key), loose(s.title)) for s in sections(game.file)):
        raise InputError(f"There is a section “{name}” already. Change that one, or choose another heading.")
    if game and how == "save":
        section = section_called(game.file, name)
        if section.status == "built in" and text == _wording(game, section.key):
            return Feedback("Nothing was changed.")
    change_section(served_game.path, name, None if how == "default" else "" if how == "drop" else text)
    game = served_game.look().game
    return Feedback((game and unused_note(game)) or "The opening post is changed.")
