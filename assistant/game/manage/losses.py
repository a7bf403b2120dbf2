"""Noticing what has gone from the game file, or that its store is missing or an older copy."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from assistant.game import journal
from assistant.game.journal import Written
from assistant.game.lost_store import lacks_its_store
from assistant.gamefile.amend import locked
from assistant.gamefile.load import load
from assistant.model.errors import MafiamodError, StorageError
from assistant.model.schema.gamefile import GameFile
from assistant.model.text import counted
from assistant.store.database import Store

STORE_LOST = (
    "The store of this game's posts is missing or out of date, so votes that were edited or deleted count as the "
    "forum shows them now, and the count may have changed."
)


class Losses(NamedTuple):
    changes: list[Written]
    store: str = ""
    """Where the store is to be put back, if it is lost."""

    @property
    def summary(self) -> str:
        """Of the changes. It tells no secret."""
        many = len(self.changes) > 1
        return (
            f"{counted(len(self.changes), 'ruling')} or setting{'s' * many} that you gave {'are' if many else 'is'} "
            "gone from the game file. An editor may have saved an older copy over it."
        )

    @property
    def headings(self) -> list[str]:
        return ["Stored posts missing"] * bool(self.store) + ["Rulings gone"] * bool(self.changes)

    def warnings(self, restore: Callable[..., str]) -> list[str]:
        """For a terminal. `restore` gives that command with some options."""
        changes = [
            self.summary,
            f"    See what: {restore('--list')}",
            f"    Put it back: {restore()}",
            f"    I removed it on purpose: {restore('--forget')}",
        ]
        store = [
            STORE_LOST,
            f"    If you have the newest copy, put it back as {self.store}",
            f"    If not: {restore('--new-store')}",
        ]
        return ["\n".join(lines) for lines, applies in ((store, self.store), (changes, self.changes)) if applies]


def losses(path: Path, file: GameFile) -> Losses:
    try:
        changes = journal.lost(journal.read(path), file)
    except StorageError:  # Whatever needs the store reports that.
        return Losses([])
    if changes:  # The file and the store may have been read on either side of a ruling.
        with suppress(MafiamodError, OSError), locked(path):
            changes = journal.lost(journal.read(path), load(path))
    return Losses(changes, str(Store(path).path) if lacks_its_store(path, file) else "")
