"""Adding, replacing and dropping the sections of the opening post."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from assistant.game.drafts.first_post import opening
from assistant.game.game import Game
from assistant.game.journal import amending
from assistant.gamefile.statements import parse
from assistant.model.errors import InputError
from assistant.model.schema.fields import loose
from assistant.model.schema.gamefile import GameFile
from assistant.model.schema.sections import OURS, key_of

Status = Literal["built in", "empty", "replaced", "dropped", "your own"]


class Section(NamedTuple):
    key: str
    title: str
    text: str
    """The moderator's."""
    status: Status


def sections(file: GameFile) -> list[Section]:
    """In the post's order."""
    own = file.sections
    return [Section(key, OURS.get(key, key), own.get(key, ""), _status(key, own.get(key))) for key in OURS | own]


def _status(key: str, text: str | None) -> Status:
    if key == "intro" or key not in OURS:
        return "your own" if text else "empty"
    return "built in" if text is None else "replaced" if text else "dropped"


def section_called(file: GameFile, name: str) -> Section:
    found = next((each for each in sections(file) if loose(each.key) == loose(key_of(name))), None)
    if found is None:
        titles = ", ".join(each.title for each in sections(file))
        raise InputError(f'The opening post has no section "{name}". It has: {titles}. A new one needs its text.')
    return found


def change_section(path: Path, name: str, text: str | None) -> GameFile:
    """An empty text drops the section, and None brings ours back."""
    text = text and text.replace("\r\n", "\n").strip()
    with amending(path) as amendment:
        key = key_of(name) if text else section_called(amendment.file, name).key
        written = (each for each in parse(amendment.text).get("sections", {}) if loose(key_of(each)) == loose(key))
        amendment.set("sections", next(written, key), text if key in OURS else text or None)
        return amendment.checked("Nothing was saved: {}", path)


def unused_note(game: Game) -> str:
    """For a game whose own template takes no notice of its sections."""
    if not (game.templates and game.file.sections):
        return ""
    bare = replace(game, file=game.file.model_copy(update={"sections": {}}))
    same = opening(bare).text.rpartition("\n")[0] == opening(game).text.rpartition("\n")[0]
    return "Your own template of the opening post has no place for sections, so it is as it was." if same else ""
