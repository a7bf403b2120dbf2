"""Changing a game's settings without opening its file."""

import os
from dataclasses import replace
from pathlib import Path

from assistant.forums import is_url
from assistant.game.amending import guard_posted
from assistant.game.journal import amending
from assistant.game.source import open_game
from assistant.game.ticks import bare_ticks_outdated
from assistant.gamefile.problems import suggestion
from assistant.gamefile.statements import rows, split
from assistant.model.errors import InputError, MafiamodError
from assistant.model.gamefile import Colours, GameFile, Player, Rules
from assistant.reading.sides import side_in

_OWN_TABLES = ("format", "store", "store_id", "setup", "rules", "colours", "alerts", "players", "events")
SETTINGS: dict[str, tuple[str, str]] = {
    **{key: ("", key) for key in GameFile.model_fields if key not in _OWN_TABLES},
    **{key: ("rules", key) for key in Rules.model_fields},
    **{f"colours.{key}": ("colours", key) for key in Colours.model_fields},
}
"""Each setting's table and key."""
_LISTS = ("moderators", "replacements")
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def setting_called(name: str) -> str:
    setting = name.lower().replace("-", "_").removeprefix("rules.")
    if setting not in SETTINGS:
        raise InputError(f'There is no setting "{name}". {suggestion(setting, SETTINGS)}')
    return setting


def thread_from(game: Path, typed: str | None) -> str | None:
    """A source as typed in a shell, made fit for the game file, whose paths start from its own folder."""
    source = (typed or "").strip()
    if not source or is_url(source) or Path(source).is_absolute() or not Path(source).exists():
        return source or None
    try:
        return Path(os.path.relpath(source, game.parent)).as_posix()
    except ValueError:  # Another drive, on Windows.
        return str(Path(source).resolve())


def value_of(file: GameFile, setting: str) -> object:
    table, key = SETTINGS[setting]
    return getattr(getattr(file, table) if table else file, key)


def is_switch(setting: str) -> bool:
    return setting == "daytalk" or (setting in Rules.model_fields and Rules.model_fields[setting].annotation is bool)


def change_settings(path: Path, typed: dict[str, str], override: bool = False) -> GameFile:
    """Set each to a value as typed; an empty one goes back to the default. It needs no thread, so it can mend one."""
    with amending(path) as amendment:
        for name, text in typed.items():
            setting = setting_called(name)
            value = thread_from(path, text) if setting == "thread" else _parsed(setting, text.strip())
            amendment.set(*SETTINGS[setting], value)
        try:
            file = amendment.file
        except InputError as error:  # It would name a line that the user never saw.
            raise InputError(
                f"{path} is unchanged: {str(error).partition(': ')[2].replace(', in quotes,', ',')}"
            ) from None
        if not override and any(SETTINGS[setting_called(name)][0] == "rules" for name in typed):
            _guard(path, file)
        return file


def _guard(path: Path, file: GameFile) -> None:
    try:
        before = open_game(path, offline=True)
    except MafiamodError:  # A game that does not open has nothing to compare, and this change may be what mends it.
        return
    guard_posted(before, replace(before, file=file))


def set_roles(path: Path, roles: list[str], sides: list[str]) -> GameFile:
    """One for each player, in the file's order; an empty one is unknown. Comments stay where they are."""
    with amending(path) as amendment:
        before = amendment.file
        wanted = [_role_keys(*each) for each in zip(before.players, roles, sides, strict=False)]
        parts = split(amendment.text.rstrip("\n") + "\n")
        if sum(part.table[0] == "players" and part.key == "name" for part in parts) != len(roles):
            raise InputError(f"{path}: Give one role for each [[players]] table, or write the roles into the file.")
        amendment.text = ""
        for part in parts:
            index = part.table[1] if part.table[0] == "players" else None
            dropped = index is not None and part.key in ("role", "side")
            amendment.text += "".join(f"{each}\n" for each in part.comments) if dropped else part.text
            if index is not None and part.key == "name" and wanted[index]:
                amendment.text += rows(wanted[index])
        # A tick that records no facts cannot notice a new role by itself.
        for index in reversed(bare_ticks_outdated(before, amendment.file)):
            amendment.remove("events", index)
        return amendment.file


def _role_keys(player: Player, role: str, side: str) -> dict[str, str]:
    """A side that was given for the old role does not overrule the one that the new role names."""
    role, side = " ".join(role.split()), " ".join(side.split())
    left_over = role != player.role and side == player.side and side_in(role)
    return {key: value for key, value in (("role", role), ("side", "" if left_over else side)) if value}


def _parsed(setting: str, text: str) -> object:
    if not text:
        return None
    if setting in _LISTS:
        return [name.strip() for name in text.split(",") if name.strip()]
    if is_switch(setting):
        return _SWITCHES.get(text.lower(), text)
    return int(text) if setting == "start" and text.isdecimal() else text
