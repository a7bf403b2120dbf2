"""Lists of players and roles: taken from an option, and shown back for checking."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from assistant.cli.terminal import show
from assistant.game.reports.roles import CheckRow, understood_in
from assistant.model.errors import InputError
from assistant.model.schema.gamefile import GameFile
from assistant.model.text import decode
from assistant.reading.lists.lines import MAX_LIST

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


def checklist(rows: Sequence[CheckRow]) -> Iterator[str]:
    width = max(len(row.label) for row in rows)
    for label, role, left_out in rows:
        words = [
            label.ljust(width),
            f"{role.text} = {role.brief}" if role else "",
            left_out and f"[left out: {left_out}]",
        ]
        yield f"  {'  '.join(filter(None, words))}".rstrip()
        yield from (wrapped(note, "    ! ", " " * 6) for note in (role.notes if role else ()))


def show_roles(file: GameFile) -> None:
    rows = [CheckRow(player.name, role) for player, role in zip(file.players, understood_in(file), strict=True)]
    show("\n".join(["PRIVATE: the roles, as understood", *checklist(rows)]))
    if not all(row.role for row in rows):
        show("No night is worked out until everyone has a role. Give them with `mafiamod set GAME --roles LIST`.")
