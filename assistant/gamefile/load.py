"""A game file's bytes to a checked `GameFile`."""

from pathlib import Path
from typing import Any

from assistant.gamefile.checks import checked
from assistant.gamefile.parsing import parsed
from assistant.gamefile.parsing import read_bytes as read_bytes
from assistant.gamefile.problems import Problem, suggestion, validated
from assistant.model.schema.events import EVENT_TYPES, Event
from assistant.model.schema.fields import loose
from assistant.model.schema.gamefile import FORMAT, GameFile
from assistant.model.text import decode


def load(path: Path) -> GameFile:
    return loads(decode(read_bytes(path)), str(path))


def loads(text: str, name: str) -> GameFile:
    """`name` is what errors call the file."""
    return parsed(text, name, lambda data: checked(_validated(data)), "game file")


def _validated(data: dict[str, Any]) -> GameFile:
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise Problem(["format"], "This file was written by a newer mafiamod. Upgrade mafiamod to open it.")
    tables = data.get("events", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Problem(["events", 0], "Each event must be a table that starts with the line [[events]].")
    return validated(GameFile, {**data, "events": [_event(table, i) for i, table in enumerate(tables)]})


def _event(table: dict[str, Any], index: int) -> Event:
    typed = str(table.get("type", ""))
    kind = EVENT_TYPES.get(loose(typed))
    if kind is None:
        wrong = f'There is no type of event "{typed}".' if typed else "`type` is missing."
        raise Problem(["events", index, "type"], f"{wrong} {suggestion(typed, EVENT_TYPES)}")
    return validated(kind, {key: value for key, value in table.items() if key != "type"}, ["events", index])
