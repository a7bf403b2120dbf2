"""The names in a pasted list, without the notes beside them."""

from typing import NamedTuple

from assistant.model.plumbing.patterns import regex
from assistant.reading.lists.lines import BULLET, HEADER_LINES, TITLE, is_numbered, one_a_line, pasted_lines, table_in

_PRONOUNS = r"(?i:(?:he|she|they|it|any|xe|ze)/\w{2,5}|any pronouns)\b"
_ZONE = r"(?:GMT|UTC|[ECMP][SD]T|[CEW]ES?T|A[ECW][SD]T|NZ[SD]T|[BIJK]ST)\b"
_NOTE = regex(rf"(?<=\S)(?:\s+(?:[(\[]|(?:[-–—|/~]|//|<-+|-+>)\s|[✓✔✅☑†])|,?\s+(?:{_PRONOUNS}|{_ZONE})|\t|\s*\*+$).*")
_OPEN_PLACE = regex(r"(?i)\d{1,3}[.)]|\W*(?:(?:open|empty|vacant)(?: s[lp]ot)?|tb[ad]|\?+|_+)\W*")
_QUOTED = regex(r'["“](?P<name>.+?)["”](?P<note>(?:\W.*)?)')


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


def is_open_place(name: str) -> bool:
    return bool(_OPEN_PLACE.fullmatch(name))


def read_list(text: str) -> Signups:
    """Names as people paste them: one a line or with commas, numbered or bulleted, perhaps under a title."""
    pasted = pasted_lines(text)
    players = names_in(pasted.lines[bool(pasted.title) :])
    return Signups([each.name for each in players], [each.name for each in names_in(pasted.reserves)])


def names_in(lines: list[str]) -> list[Named]:
    if (table := table_in(lines)) is not None:
        return [name_in(row["name"]) for row in table]
    for index, line in enumerate(lines[:-1][:HEADER_LINES]):
        if TITLE.fullmatch(line) or line.endswith(":"):
            lines = lines[index + 1 :]
            break
    if is_numbered(lines):  # What stands above the list is its title.
        lines = lines[next(index for index, line in enumerate(lines) if BULLET.match(line)) :]
    entries = [(entry, name_in(entry)) for entry in (one_a_line(lines[0]) if len(lines) == 1 else lines)]
    return [each for entry, each in entries if each.name and (_QUOTED.search(entry) or not is_open_place(each.name))]
