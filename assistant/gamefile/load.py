"""A game file's bytes to a checked `GameFile`."""

import sys
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from assistant.gamefile import statements
from assistant.gamefile.checks import checked
from assistant.gamefile.problems import Problem, of_syntax, of_validation, suggestion
from assistant.model.atomic_write import patiently
from assistant.model.errors import InputError
from assistant.model.events import EVENT_TYPES, Event
from assistant.model.fields import loose
from assistant.model.gamefile import FORMAT, GameFile
from assistant.model.text import decode

MAX_BYTES = 4_000_000


def read_bytes(path: Path) -> bytes:
    def read() -> bytes:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)

    try:
        # Windows refuses to open a file while it is being replaced.
        data = patiently(read) if sys.platform == "win32" and not path.is_dir() else read()
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {_why_unreadable(path, error)}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: A game file may have {MAX_BYTES:,} bytes at most. Check that this is the game file.")
    return data


def _why_unreadable(path: Path, error: Exception) -> str:
    if not isinstance(error, FileNotFoundError):
        why = "it is a folder" if path.is_dir() else getattr(error, "strerror", error)
        return f"The game file cannot be read ({why}). Give the path of a .toml file that you may open."
    # Notepad adds ".txt", and Explorer hides it.
    near = [name for name in (f"{path.name}.txt", f"{path.name}.toml") if (path.parent / name).is_file()]
    cure = f"Did you mean {near[0]}?" if near else "Check the path, or make a game with `mafiamod new`."
    return f"There is no such game file. {cure}"


def load(path: Path) -> GameFile:
    return loads(decode(read_bytes(path)), str(path))


def loads(text: str, name: str) -> GameFile:
    """`name` is what errors call the file."""
    try:
        return checked(_validated(statements.parse(text)))
    except tomllib.TOMLDecodeError as error:
        line, words = of_syntax(str(error), text)
        raise InputError(f"{name}, line {line}: {words}") from None
    except Problem as problem:
        raise InputError(f"{name}{_place(text, problem)}: {problem}") from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{name}: A value is too long or nested too deeply. Check that this is the game file."
        ) from None


def _validated(data: dict[str, Any]) -> GameFile:
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise Problem(["format"], "This file was written by a newer mafiamod. Upgrade mafiamod to open it.")
    tables = data.get("events", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Problem(["events", 0], "Each event must be a table that starts with the line [[events]].")
    try:
        return GameFile.model_validate({**data, "events": [_event(table, i) for i, table in enumerate(tables)]})
    except ValidationError as error:
        raise of_validation(error, GameFile) from None


def _event(table: dict[str, Any], index: int) -> Event:
    typed = str(table.get("type", ""))
    kind = EVENT_TYPES.get(loose(typed))
    if kind is None:
        wrong = f'There is no type of event "{typed}".' if typed else "`type` is missing."
        raise Problem(["events", index, "type"], f"{wrong} {suggestion(typed, EVENT_TYPES)}")
    try:
        return kind.model_validate({key: value for key, value in table.items() if key != "type"})
    except ValidationError as error:
        raise of_validation(error, kind, ["events", index]) from None


def _place(text: str, problem: Problem) -> str:
    match problem.where:
        case ["players" | "events" | "alerts" as table, int(index), *rest]:
            line = statements.line_of(text, (table, index), str(rest[0]) if rest else "")
            return f"{f', line {line}' if line else ''} ({table.removesuffix('s')} {index + 1})"
        case [str(table), str(key), *_]:
            line = statements.line_of(text, (table, None), key)
        case [key, *_]:
            line = statements.line_of(text, (str(key), None)) or statements.line_of(text, (str(key), 0))
        case _:
            line = None
    return f", line {line}" if line else ""
