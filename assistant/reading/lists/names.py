"""The names in a pasted list, without the notes beside them."""

import re
from typing import NamedTuple

from assistant.reading.lists.lines import BULLET, HEADER_LINES, TITLE, is_numbered, one_a_line, pasted_lines, table_in

_NOTE = re.compile(r"(?<=\S)(?:\s+(?:[(\[]|(?:[-–—|]|//|<-+|-+>)\s|[✓✔✅☑†])|\t|\s*\*+$).*")
_QUOTED = re.compile(r'["“](?P<name>.+?)["”](?P<note>(?:\W.*)?)')


class Signups(NamedTuple):
    players: list[str]
    replacements: list[str]


class Named(NamedTuple):
    name: str
    note: str
    """What stood after it."""


def name_in(entry: str) -> Named:
    """A name in quotes is taken letter for letter."""
    entry = BULLET.sub("", entry.strip()).strip()
    if quoted := _QUOTED.fullmatch(entry):
        return Named(quoted["name"], quoted["note"].strip())
    note = _NOTE.search(entry)
    name = entry[: note.start()] if note else entry
    return Named(name.removeprefix("@"), note[0].strip(" \t-–—|/") if note else "")


def read_list(text: str) -> Signups:
    """Names as people paste them: one a line or with commas, numbered or bulleted, perhaps under a title."""
    pasted = pasted_lines(text)
    players = names_in(pasted.lines[bool(pasted.title) :])
    return Signups([each.name for each in players], [each.name for each in names_in(pasted.reserves)])


def names_in(lines: list[str]) -> list[Named]:
    if table := table_in(lines):
        return [name_in(row["name"]) for row in table]
    for index, line in enumerate(lines[:-1][:HEADER_LINES]):
        if TITLE.fullmatch(line) or line.endswith(":"):
            lines = lines[index + 1 :]
            break
    if is_numbered(lines):  # What stands above the list is its title.
        lines = lines[next(index for index, line in enumerate(lines) if BULLET.match(line)) :]
    named = map(name_in, one_a_line(lines[0]) if len(lines) == 1 else lines)
    return [each for each in named if each.name and not re.fullmatch(r"\d{1,3}[.)]", each.name)]
