"""Which store is a game file's own, and fetching it when the game file has been renamed or moved without it."""

import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path

from assistant.model.errors import StorageError
from assistant.model.plumbing.atomic_write import patiently, replace_file
from assistant.store.database import Store, set_mark
from assistant.store.revisions import note_revision, noted_revision

IDS = "ids"
"""The mark with a store's own id, followed by those of the stores whose place it has taken."""
WRITTEN = "written"
"""The mark with what was written into the game file."""


def ids_of(store: Store) -> list[str]:
    return list(store.mark(IDS) or [])


def identify(store: Store, instead_of: str | None = None) -> str:
    """The store's id, which it is given if it has none."""
    with store.writing() as db:
        db.execute("INSERT OR IGNORE INTO marks VALUES (?, ?)", (IDS, f'["{_new_id()}"]'))
    ids = ids_of(store)
    if instead_of and instead_of not in ids:
        store.set_mark(IDS, [*ids, instead_of])
    return ids[0]


def _new_id() -> str:
    return os.urandom(8).hex()


def find(own: Store, places: Iterable[Path], is_wanted: Callable[[Store], object]) -> Store | None:
    for path in places:
        with suppress(StorageError, OSError, ValueError):  # It may be damaged, or another program's.
            if path.suffix == ".sqlite" and path.is_file():
                other = Store(path.with_suffix(".toml"))
                if other.path != own.path and is_wanted(other):
                    return other
    return None


def is_in_use(store: Store) -> bool:
    """Whether a game file of its name is beside it."""
    return store.path.with_suffix(".toml").is_file() or store.path.with_suffix("").is_file()


def fetch(own: Store, found: Store) -> None:
    """Move it into place, or copy it if another game file may need it. A store that is in the way gets another name."""
    shared = is_in_use(found)
    with found.reading() as db, closing(sqlite3.connect(":memory:")) as copy:
        db.backup(copy)
        if shared:  # The two games go their own ways from here, and only one of them owes the waiting alerts.
            with copy:
                set_mark(copy, IDS, [_new_id(), *ids_of(found)])
                set_mark(copy, WRITTEN, [])
                copy.execute("DELETE FROM outbox")
        data = copy.serialize()
    if own.path.exists():
        patiently(lambda: own.path.rename(own.path.with_suffix(f".{_new_id()}.sqlite")))
    replace_file(own.path, data, private=True)
    note_revision(own, noted_revision(found))
    if not shared:
        note_revision(found, None)
        with suppress(OSError):
            found.path.unlink()
