"""A pasted list of players with their roles, in whatever layout. What is not taken is kept as a note, to be shown."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from assistant.model.errors import InputError
from assistant.model.plumbing.patterns import regex
from assistant.model.roles import SERIAL_KILLER, TOWN, Side
from assistant.model.schema.gamefile import MAX_PLAYERS
from assistant.model.text import NUMBER_WORDS, listed
from assistant.reading.lists import lines as plain
from assistant.reading.lists.names import name_in, names_in
from assistant.reading.roles.book import RoleBook
from assistant.reading.roles.reader import read_role

_SEPARATORS = (r"\s*(?:\t+|\||-+>|=>?|→|—|:(?=\s)|\s[-–]+\s|\s{3,})\s*", r"\s*[,;]\s*", r":|[-–]\s|\s[-–]|\s/\s")
"""Between a name and a role. A later one serves only in a line that has none of the earlier."""
_VERB = r"\s+(?:is|was|as)\s+(?:an?\s+|the\s+)?"
_FATE = r"(?:(?:mod|night)-?)?killed|lynched|eliminated|executed|died|survive[ds]|endgamed|replac(?:ed|es|ing)"
_REMARK = r"dead|alive|shot|replac\w+|sub(?:bed)?\s+for|(?:un)?confirmed|won|lost|v/?la|s?he/\w+|they/\w+"
"""These start a note only after punctuation, since a role may have them: `2 Shot Doctor`."""
_NOTE = regex(
    rf"(?i)(?:\s*(?:[,;|(\[\t—]|\s[-–]\s)\s*(?:{_FATE}|{_REMARK})|\s(?:{_FATE}))\b.*|\s+(?://|<-+|#\s).*|\s*[*✓✔†]+$"
)
_BRACKETED = regex(r"(?P<before>.+?)\s*[(\[](?P<inside>.+)[)\]]")
_COUNT = rf"\d{{1,3}}|{'|'.join(NUMBER_WORDS)}"
_COUNTED = regex(rf"(?i)(?P<count>{_COUNT})(?:\s*[x×]\s+|\s+(?!(?:x[\s-]*)?(?:shot|use|time)))(?P<role>.+)")
_TIMES = regex(r"(?i)(?P<role>.+?)\s+\(?[x×]\s?(?P<count>\d{1,3})\)?")
_OWN_SIDE = regex(r'(?i)\s*[(\[]\s*side\s*[:=]\s*"?(?P<side>[^()\[\]"]{1,40}?)"?\s*[)\]]')
_HEADCOUNT = regex(r"\s*\(\d+(?:/\d+)?\)|^[\W_]+|[\s:=~*-]+$")


class CastEntry(NamedTuple):
    name: str
    role: str = ""
    note: str = ""


class CastList(NamedTuple):
    entries: list[CastEntry]
    replacements: list[str]
    passed_over: list[str]
    """Whole lines that were taken for titles."""


def read_cast(text: str, book: RoleBook, *, with_roles: bool = False) -> CastList:
    """A list in which few lines hold a role is one of names alone, unless it is known to be `with_roles`."""
    pasted, reader = plain.pasted_lines(text), _ListReader(book)
    lines, reserves = pasted.lines, [each.name for each in names_in(pasted.reserves)]
    if (table := plain.table_in(lines)) is not None:
        entries = [reader.entry(row["name"], row.get("role", ""), row.get("side", "")) for row in table]
        return CastList(entries, reserves, [])
    cast = reader.cast(lines, pasted.title)
    if with_roles or reader.is_convincing(cast):
        return cast._replace(replacements=reserves)
    names = names_in(lines[bool(pasted.title) :])
    return CastList([CastEntry(name, note=note) for name, note in names], reserves, [pasted.title] * bool(pasted.title))


def role_and_side(text: str) -> tuple[str, str | None]:
    """A list gives a side of the game's own as `Cult Leader (side: cult)`."""
    found = _OWN_SIDE.search(text)
    return " ".join(_OWN_SIDE.sub("", text).split()), found["side"] if found else None


def check_sides(roles: Iterable[str], book: RoleBook) -> None:
    texts = dict.fromkeys(filter(None, roles))
    if sideless := [f'"{text}"' for text in texts if book.meaning(*role_and_side(text)).side is None]:
        cure = 'Add one, as in "Town Cop", "Mafia Roleblocker" or, for a side of your own, "Recruiter (side: cult)".'
        raise InputError(f"A side is never guessed, and no one side is named in {listed(sideless)}. {cure}")


def read_roles(text: str, book: RoleBook) -> list[str]:
    """Roles with no players, to be dealt: `7 Vanilla Townies`, `2x Mafia Goon`, `Mafia Goon x2`."""
    lines, reader = plain.pasted_lines(text).lines, _ListReader(book)
    lines = [line for line in lines if not plain.TITLE.fullmatch(line)]
    roles, side = [], ""
    for line in plain.one_a_line(lines[0]) if len(lines) == 1 else lines:
        line = plain.BULLET.sub("", line)
        if line.endswith(":") and (heading := reader.heading(line)):
            side = heading
            continue
        count, role = _counted(line, reader)
        roles += [reader.sided(reader.singular(role), side)] * count
        if len(roles) > MAX_PLAYERS:
            raise InputError(f"That is more than {MAX_PLAYERS} roles. Check the numbers in the list.")
    return roles


def _counted(line: str, reader: "_ListReader") -> tuple[int, str]:
    """`Vigilante x2` could be two shots, so a number after a role counts only where the role has no power."""
    found = _COUNTED.fullmatch(line)
    if (
        not found
        and (found := _TIMES.fullmatch(line))
        and reader.book.meaning(reader.singular(found["role"])).abilities
    ):
        raise InputError(f'"{line}" could be players or shots. Write "{found["count"]} {found["role"]}", or "X-Shot".')
    if not found:
        return 1, line
    count = found["count"].lower()
    return int(count) if count.isdigit() else NUMBER_WORDS.index(count), found["role"]


class _ListReader:
    def __init__(self, book: RoleBook) -> None:
        self.book = book

    def likeness(self, text: str) -> int:
        """How much these words look like a role: 0 for not at all, and 3 for a side and only known words."""
        role = self.book.meaning(self.singular(text))
        if not re.search(r"\w", text):
            return 0
        return 2 * (role.side is not None) + (not role.unknown and bool(role.side or role.abilities))

    def is_convincing(self, cast: CastList) -> bool:
        roles = [entry.role for entry in cast.entries if entry.role]
        known = [role for role in roles if self.likeness(role) or not self.book.meaning(role).unknown]
        is_usual = len(roles) * 2 > len(cast.entries) and len(known) * 3 >= len(roles)
        return len(known) > 1 and (is_usual or sum(self.likeness(role) == 3 for role in roles) > 1)

    def singular(self, text: str) -> str:
        one = text.removesuffix("s")
        return one if len(self.book.meaning(one).unknown) < len(self.book.meaning(text).unknown) else text

    def heading(self, line: str) -> str:
        """The side, if that is all that the line names."""
        words = self.singular(_HEADCOUNT.sub("", line))
        role = read_role(words)
        return words if role.side and role.is_vanilla and not plain.BULLET.match(line) else ""

    def sided(self, role: str, side: str) -> str:
        """With the side from a heading or a column. Two that disagree are both kept, which is refused as no side."""
        named = read_role(side).side
        if not side or (role and named and self.book.meaning(role).side == named):
            return role
        if not role:
            return _plain_member(named) if named else side
        return f"{named.title()} {role}" if named else f"{role} (side: {side})"

    def entry(self, name: str, role: str, side: str = "") -> CastEntry:
        named, note = name_in(name), _NOTE.search(role)
        words = role[: note.start()] if note else role
        cells = [cell.strip('"') for cell in plain.split_outside_brackets(words, "|".join(_SEPARATORS[:2])) if cell]
        if cells[1:] and (own_side := next((cell for cell in cells if self.heading(cell) == cell), None)):
            rest = ", ".join(cell for cell in cells if cell is not own_side)
            cells = [self.sided(rest, own_side)] if self.book.meaning(rest).side is None else cells
        notes = filter(None, (named.note, note[0].strip(" \t,;|-–—") if note else ""))
        return CastEntry(named.name, self.sided(self.singular(", ".join(cells).rstrip(".")), side), "; ".join(notes))

    def halves(self, line: str) -> tuple[str, str]:
        """A line in two, where a name most likely meets a role. The second is empty if it holds only one thing."""
        for separator in (*_SEPARATORS, _VERB):
            first, *rest = plain.split_outside_brackets(line, separator, limit=1)
            if rest and not _NOTE.fullmatch(f", {rest[0]}"):
                return first, rest[0]
            line = first
        words, found = line.split(), _BRACKETED.fullmatch(line)
        cuts = [(" ".join(words[:n]), " ".join(words[n:])) for n in range(1, min(len(words), 6))]
        cuts = [cut for cut in cuts if not cut[1].startswith(("(", "[")) and not re.search(r"[(\[]", cut[0])]
        if cut := next((cut for cut in cuts if self.likeness(cut[1]) == 3 and self.likeness(line) < 3), None):
            return cut
        is_role = found and not _NOTE.fullmatch(f"({found['inside']}")
        return (found["before"], found["inside"]) if found and is_role else (line, "")

    def cast(self, lines: list[str], title: str) -> CastList:
        lines = self._in_one_line(lines[0]) if len(lines) == 1 else self._paired(lines)
        split = [self.halves(plain.BULLET.sub("", line)) for line in lines]
        role_first = sum(self.likeness(first) - self.likeness(second) for first, second in split if second) > 0
        is_numbered = plain.is_numbered([line for line in lines if not self.heading(line)])
        cast, side = CastList([], [], []), ""
        for line, (first, second) in zip(lines, split, strict=True):
            is_apart = line == title or (is_numbered and not cast.entries and not plain.BULLET.match(line))
            if heading := self.heading(line):
                side = heading
            elif plain.TITLE.fullmatch(line) or line.endswith(":") or (is_apart and self.likeness(second) < 3):
                side = ""
                cast.passed_over.append(line)
            elif role_first and second:
                cast.entries.extend(self._holders(*self._role_first(first, second), side))
            else:
                rest = plain.BULLET.sub("", line).removeprefix(first).strip()
                entry = self.entry(first, second, side)
                left = _NOTE.search(f" {rest}") if not entry.note else None
                cast.entries.append(entry._replace(note=left[0].strip(" \t,;|-–—")) if left else entry)
        return cast

    def _in_one_line(self, line: str) -> list[str]:
        """`Ann, Town Cop` is one player, and `Ann, Bob` two."""
        pieces = plain.one_a_line(line)
        is_one = len(pieces) == 2 and self.likeness(pieces[1]) == 3
        return [line] if is_one else pieces

    def _paired(self, lines: list[str]) -> list[str]:
        """Where each name has its role on the next line, the two as one."""
        body = lines[len(lines) % 2 :]
        names, roles = body[::2], [re.sub(r"(?i)^role:\s*", "", line) for line in body[1::2]]
        is_role = [self.likeness(role) > 0 and not self.halves(role)[1] for role in roles]
        if (
            not roles
            or sum(is_role) * 4 < len(roles) * 3
            or sum(self.likeness(name) == 3 for name in names) * 4 > len(names)
        ):
            return lines
        titles = [f"{line.rstrip(':')}:" for line in lines[: len(lines) % 2]]
        return titles + [f"{name.rstrip(':')}\t{role}" for name, role in zip(names, roles, strict=True)]

    def _role_first(self, role: str, names: str) -> tuple[str, str]:
        """`Town - Cop - Ann` has a role in two pieces."""
        more, *rest = plain.split_outside_brackets(names, _SEPARATORS[0], limit=1)
        is_more = rest and self.likeness(f"{role} {more}") == 3
        return (f"{role}, {more}", rest[0]) if is_more else (role, names)

    def _holders(self, role: str, names: str, side: str) -> Iterator[CastEntry]:
        """`Vanilla Townies: Ann, Bob` or `Mafia: Ann (Godfather), Bob`."""
        role = _HEADCOUNT.sub("", role)
        own_side = self.heading(role)
        for each in plain.split_outside_brackets(names, r"\s*[,;]\s*(?:and\s)?|\s(?:and|&)\s"):
            name, own_role = self.halves(each) if own_side else (each, "")
            yield self.entry(name, own_role, own_side) if own_role or own_side else self.entry(name, role, side)


def _plain_member(side: Side) -> str:
    return "Vanilla Townie" if side == TOWN else side.title() if side == SERIAL_KILLER else f"{side.title()} Goon"
