"""What has been announced, and the alerts that have yet to arrive."""

import sqlite3
from collections.abc import Collection
from typing import NamedTuple

from assistant.store.database import Store, digest


class Letter(NamedTuple):
    """One alert on its way to one destination."""

    key: int
    destination: str
    title: str
    body: str
    attempts: int


def destination_of(url: str) -> str:
    """Enough to tell one game's destinations apart, and too little to give an address away."""
    return digest(url)[:8]


def announced(store: Store, keys: Collection[str]) -> set[str]:
    """Those of the keys that have been announced."""
    with store.reading() as db:
        query = "SELECT 1 FROM announced WHERE digest = ?"
        return {key for key in keys if db.execute(query, (digest(key),)).fetchone()}


def announce(db: sqlite3.Connection, key: str) -> bool:
    """Whether this is the first time."""
    return db.execute("INSERT OR IGNORE INTO announced VALUES (?)", (digest(key),)).rowcount > 0


def forget(db: sqlite3.Connection, digests: Collection[str]) -> None:
    """The keys with these digests count as never announced."""
    db.executemany("DELETE FROM announced WHERE digest = ?", [(each,) for each in digests])


def queue(db: sqlite3.Connection, url: str, title: str, body: str) -> None:
    db.execute("INSERT INTO outbox (destination, title, body) VALUES (?, ?, ?)", (destination_of(url), title, body))


def waiting(store: Store) -> list[Letter]:
    """Oldest first."""
    with store.reading() as db:
        rows = db.execute("SELECT key, destination, title, body, attempts FROM outbox ORDER BY key")
        return [Letter(*row) for row in rows]


def note_attempt(store: Store, letter: Letter) -> None:
    with store.writing() as db:
        db.execute("UPDATE outbox SET attempts = attempts + 1 WHERE key = ?", (letter.key,))


def strike_off(store: Store, letter: Letter) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM outbox WHERE key = ?", (letter.key,))
