"""Telling an older copy of a store from the newest.

Each change to the posts gets a random name, its revision, and the store lists them all. A copy that lacks a revision
which was noted outside the store is therefore older than the store that had it.
"""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path

from assistant.store.database import Store

_LENGTH = 16


def new_revision() -> str:
    return os.urandom(_LENGTH // 2).hex()


def add_revision(db: sqlite3.Connection, revision: str, *, is_edit: bool = False) -> None:
    """`is_edit` says that the forum has edited or deleted a post, whose earlier text only the store has from now on."""
    db.execute("INSERT OR IGNORE INTO revisions (revision, is_edit) VALUES (?, ?)", (revision, is_edit))


def has_revision(store: Store, revision: str) -> bool:
    with store.reading() as db:
        return bool(db.execute("SELECT 1 FROM revisions WHERE revision = ?", (revision,)).fetchone())


def last_edit_revision(store: Store) -> str | None:
    with store.reading() as db:
        row = db.execute("SELECT revision FROM revisions WHERE is_edit ORDER BY key DESC LIMIT 1").fetchone()
    return row[0] if row else None


def note_path(store: Store) -> Path:
    """The hidden file beside the store that names its newest revision."""
    return store.path.with_name(f".{store.path.stem}.revision")


def noted_revision(store: Store) -> str | None:
    """None also where the note cannot be read, or is only half written."""
    try:
        revision = note_path(store).read_text("ascii")
    except (OSError, ValueError):
        return None
    return revision if len(revision) == _LENGTH and revision.isalnum() else None


def note_revision(store: Store, revision: str | None) -> None:
    """With None, the note is removed. A note that cannot be written must not stop a count."""
    with suppress(OSError):
        if revision is None:
            note_path(store).unlink()
        else:
            note_path(store).write_text(revision, "ascii")


def note_newest(store: Store, revision: str) -> None:
    """A note of a revision that the store lacks stays, so that the loss is told until the moderator has answered."""
    noted = noted_revision(store)
    if noted is None or has_revision(store, noted):
        note_revision(store, revision)
