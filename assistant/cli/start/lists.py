"""Lists of players and roles: taken from an option, and shown back for checking."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from assistant.cli.terminal import show
from assistant.game.reports.cast import CastRow
from assistant.gamefile.load import load
from assistant.model.errors import InputError
from assistant.model.text import decode, listed
from assistant.reading.lists.lines import MAX_LIST
from assistant.reading.roles.doubts import RoleReading
from assistant.render.secret import is_composed

_MOST_BYTES = MAX_LIST * 4 + 8
"""Enough to tell a list that is too long, in any encoding."""


def text_of(listing: str) -> str:
    """A file's text, what is piped in, or the list itself."""
    if listing == "-":
        return decode(sys.stdin.buffer.read(_MOST_BYTES))
    try:
        with Path(listing).open("rb") as file:
            return decode(file.read(_MOST_BYTES))
    except OSError as error:
        if not listing or any(mark in listing for mark in (",", ";", "\n", "\t", ": ", " - ", "=", ". ")):
            return listing
        raise InputError(f"{listing}: The list cannot be read ({error.strerror}). Check the path.") from None


def wrapped(text: str, first: str = "  ", rest: str = "    ") -> str:
    width = min(shutil.get_terminal_size((120, 0)).columns, 120) - 1
    return textwrap.fill(text, max(width, 50), initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def checklist(rows: Sequence[CastRow], *, runs_roles: bool = True) -> Iterator[str]:
    width = max(len(row.player.name) for row in rows)
    for row in rows:
        player, role = row.player, row.understood
        meaning = role.brief if role and runs_roles else row.side or "no side"
        read_as = f"{player.role} = {meaning}" if role else ""
        left_out = f"[left out: {row.left_out}]" if row.left_out else ""
        yield f"  {'  '.join(filter(None, [player.name.ljust(width), read_as, left_out]))}".rstrip()
        yield from (wrapped(line, "      ", " " * 8) for line in _details(row))
        yield from (wrapped(note, "    ! ", " " * 6) for note in (role.notes if role and runs_roles else ()))
        if row.lacks_rules_for and not row.doubts:
            yield wrapped(
                f"Its role message waits for your rules for {listed(row.lacks_rules_for)}.", "    ! ", " " * 6
            )
        for doubt in row.doubts:
            yield from question(doubt.question, doubt.readings, "    ")


def _details(row: CastRow) -> Iterator[str]:
    """What is told and what flips, where either is not the role itself."""
    player = row.player
    if player.role and row.told != player.role:
        yield f"Is told: {row.told}"
    if player.role and row.flip != player.role:
        yield f"Flips as: {row.flip or 'nothing'}"
    if player.does:
        yield f"Your rules: {player.does}"


def question(words: str, readings: Sequence[RoleReading], indent: str) -> Iterator[str]:
    yield wrapped(words, f"{indent}! ", f"{indent}  ")
    for number, reading in enumerate(readings, 1):
        yield wrapped(f"{reading.role}: {reading.meaning}", f"{indent}  {number}. ", f"{indent}     ")


def show_cast(path: Path, rows: Sequence[CastRow]) -> None:
    file = load(path)
    show("\n".join(["PRIVATE: the roles, as understood", *checklist(rows, runs_roles=is_composed(file))]))
    if not all(player.role for player in file.players):
        show("No night is worked out until everyone has a role. Give them with `mafiamod set GAME --roles LIST`.")
    show_what_is_open(rows)


def show_what_is_open(rows: Sequence[CastRow]) -> None:
    if any(row.doubts for row in rows):
        settle = "`mafiamod cast GAME PLAYER --reading N`, or with --role or --side"
        show(f"No role message is drafted until each role is out of doubt. Settle one with {settle}.")
    if any(row.lacks_rules_for and not row.doubts for row in rows):
        show("Give your rules for a role with `mafiamod cast GAME PLAYER --does TEXT`.")
