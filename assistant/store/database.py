"""The store's file: its format, its transactions, and its failures in plain words."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from assistant.model.errors import StorageError
from assistant.model.plumbing.atomic_write import keep_private

FORMAT = 2
APPLICATION = 0x4D414649
BUSY_SECONDS = 20

_SCHEMA = (
    """CREATE TABLE threads (
        key INTEGER PRIMARY KEY, url TEXT NOT NULL, address TEXT NOT NULL, title TEXT, engine TEXT,
        read_at TEXT NOT NULL, revision TEXT NOT NULL, warnings TEXT NOT NULL)""",
    "CREATE TABLE links (digest TEXT PRIMARY KEY, thread INTEGER NOT NULL)",
    # `place` orders all posts; `position` only those that the forum shows, and is NULL for a deleted one.
    """CREATE TABLE posts (
        thread INTEGER NOT NULL, id TEXT NOT NULL, place INTEGER NOT NULL, position INTEGER, number INTEGER NOT NULL,
        author TEXT NOT NULL, time TEXT, author_id TEXT, url TEXT, engine TEXT, PRIMARY KEY (thread, id))""",
    "CREATE INDEX posts_by_place ON posts (thread, place)",
    "CREATE INDEX posts_by_position ON posts (thread, position)",
    """CREATE TABLE versions (
        thread INTEGER NOT NULL, id TEXT NOT NULL, version INTEGER NOT NULL, seen_at TEXT NOT NULL,
        html TEXT NOT NULL, checksum INTEGER NOT NULL, PRIMARY KEY (thread, id, version))""",
    "CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE announced (digest TEXT PRIMARY KEY) WITHOUT ROWID",
    """CREATE TABLE outbox (
        key INTEGER PRIMARY KEY AUTOINCREMENT, destination TEXT NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL,
        attempts INTEGER NOT NULL DEFAULT 0)""",
    f"PRAGMA application_id = {APPLICATION}",
)
_TABLES_SINCE_FORMAT_1 = (
    # Only posts of which the forum says something have a row: see `Post.edited` and `Post.hidden`.
    """notices (
        thread INTEGER NOT NULL, id TEXT NOT NULL, edited INTEGER NOT NULL, hidden INTEGER NOT NULL,
        PRIMARY KEY (thread, id))""",
    "revisions (key INTEGER PRIMARY KEY, revision TEXT NOT NULL UNIQUE, is_edit INTEGER NOT NULL)",
)
_CACHE_KB = 256
"""Posts are gone through once and in order, so a larger cache saves little, and each open store has its own."""
_UNWRITABLE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")
_RULINGS_ARE_SAFE = "Your rulings are kept elsewhere, and are safe."


class Unwritable(StorageError):
    """A full disk or a read-only folder. What was stored before is whole."""


def beside(game: Path, ending: str) -> Path:
    """The path of something that belongs to a game file: for `.sqlite` and `game.toml`, `game.sqlite`."""
    real = game.resolve()
    return real.with_name(real.name.removesuffix(".toml") + ending)


def digest(text: str) -> str:
    """What is stored in place of a text that may hold a secret, and is only ever compared."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


class Store:
    """Holds nothing open between two transactions, so that any thread may use it and the file may be moved."""

    def __init__(self, game: Path) -> None:
        self.path = beside(game, ".sqlite")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One moment's view. Where there is no store yet it is an empty one, and no file is made."""
        with self._explained():
            if self.path.exists():
                with self._transaction("BEGIN") as db:
                    if found := self._format_of(db):
                        if found < FORMAT:
                            _stand_in_for_new_tables(db)
                        yield db
                        return
            with closing(_connect(":memory:")) as db:
                _lay_out(db)
                yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of it is kept or none, whenever the process dies."""
        with self._explained():
            with suppress(FileExistsError):  # A members-only thread is not for every user of the machine.
                os.close(os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
                keep_private(self.path)
            with self._transaction("BEGIN IMMEDIATE") as db:
                found = self._format_of(db)
                if not found:
                    _lay_out(db)
                elif found < FORMAT:
                    _upgrade(db)
                yield db

    def mark(self, name: str) -> Any:
        """A small value that must outlast the process, or None."""
        with self._explained():
            if not self.path.exists():  # Far quicker than laying out an empty store to ask.
                return None
        with self.reading() as db:
            row = db.execute("SELECT value FROM marks WHERE name = ?", (name,)).fetchone()
            return json.loads(row[0]) if row else None

    def set_mark(self, name: str, value: object) -> None:
        with self.writing() as db:
            set_mark(db, name, value)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with closing(_connect(self.path)) as db, db:
            db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
            db.execute(begin)
            yield db

    def _format_of(self, db: sqlite3.Connection) -> int:
        """0 for a file that is still empty."""
        application, version = (db.execute(f"PRAGMA {key}").fetchone()[0] for key in ("application_id", "user_version"))
        if application != APPLICATION:
            if db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise StorageError(f"{self.path}: This is another program's file. Move it, or rename the game.")
            return 0
        if version > FORMAT:
            raise StorageError(f"{self.path}: This store was written by a newer mafiamod. Upgrade mafiamod to open it.")
        return int(version)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, ValueError) as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                raise StorageError(f"{self.path}: Another program holds the store. Close it, and try again.") from None
            if isinstance(error, OSError) or code.startswith(_UNWRITABLE):
                raise Unwritable(
                    f"{self.path}: The store cannot be written ({getattr(error, 'strerror', error)}). "
                    f"Free some disk space, or check that you may write there. {_RULINGS_ARE_SAFE}"
                ) from None
            raise StorageError(
                f"{self.path}: The store is damaged. Put back a copy, or move the file away: the thread is then read "
                f"anew, and edited or deleted posts count as the forum shows them now. {_RULINGS_ARE_SAFE}"
            ) from error


def mark_of(game: Path, name: str) -> Any:
    """None also where the store fails, which whatever needs it reports."""
    with suppress(StorageError):
        return Store(game).mark(name)


def set_mark(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("REPLACE INTO marks VALUES (?, ?)", (name, json.dumps(value)))


def _connect(path: Path | str) -> sqlite3.Connection:
    # The default journal, not WAL: the store stays one file, and works in synced and network folders.
    return sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)


def _lay_out(db: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        db.execute(statement)
    _upgrade(db)


def _upgrade(db: sqlite3.Connection) -> None:
    for table in _TABLES_SINCE_FORMAT_1:
        db.execute(f"CREATE TABLE {table}")
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _stand_in_for_new_tables(db: sqlite3.Connection) -> None:
    """Empty ones that last as long as the connection, so that an old store is read without being written to."""
    for table in _TABLES_SINCE_FORMAT_1:
        db.execute(f"CREATE TEMP TABLE {table}")
