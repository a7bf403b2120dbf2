"""The stored threads, read. A game keeps the record of each thread that it has ever named."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from sys import intern
from typing import NamedTuple

from assistant.model.post import Post, Thread, as_members_see, read_interval
from assistant.store.database import Store, digest

WITHHELD_MARK = "withheld"
"""With a thread's key, the mark of how many of its posts the forum keeps from us."""
UNREAD_MARK = "unread"
"""With a thread's key, the mark that it has failed while the game's other threads were read."""

_HEADS = """SELECT key, url, address, title, engine, read_at, revision, warnings,
    (SELECT max(position) + 1 FROM posts WHERE thread = key) FROM threads"""


class Head(NamedTuple):
    """What is known of a thread without reading its posts."""

    key: int
    url: str
    address: str
    """By which the forum is asked for more."""
    title: str | None
    engine: str | None
    read_at: datetime
    revision: str
    """Another one after every change to the posts."""
    warnings: tuple[str, ...]
    shown: int
    """The posts that the forum showed when it was last read."""


def head_of(store: Store, link: str) -> Head | None:
    """The thread that this link led to, if it has been read."""
    with store.reading() as db:
        found = _heads(db, "WHERE key = (SELECT thread FROM links WHERE digest = ?)", digest(link))
    return found[0] if found else None


def all_heads(store: Store) -> list[Head]:
    """The last read first."""
    with store.reading() as db:
        return _heads(db, "ORDER BY read_at DESC, key DESC")


def _heads(db: sqlite3.Connection, clause: str, *values: object) -> list[Head]:
    return [
        Head(key, url, address, title, engine, datetime.fromisoformat(at), revision, tuple(json.loads(said)), n or 0)
        for key, url, address, title, engine, at, revision, said, n in db.execute(f"{_HEADS} {clause}", values)
    ]


def shown_ids(store: Store, head: Head, first: int, stop: int) -> list[str]:
    """The ids at these positions."""
    with store.reading() as db:
        query = "SELECT id FROM posts WHERE thread = ? AND position >= ? AND position < ? ORDER BY position"
        return [key for (key,) in db.execute(query, (head.key, first, stop))]


def last_post_seen(store: Store, head: Head) -> datetime | None:
    """When the thread's last post was first read, or last found changed."""
    with store.reading() as db:
        query = "SELECT max(seen_at) FROM posts JOIN versions USING (thread, id) WHERE thread = ? AND position = ?"
        (at,) = db.execute(query, (head.key, head.shown - 1)).fetchone()
    return datetime.fromisoformat(at) if at else None


def positions_of(store: Store, head: Head, ids: Iterable[str]) -> list[int]:
    """In order, of those of the posts that this thread shows."""
    with store.reading() as db:
        query = "SELECT position FROM posts WHERE thread = ? AND id = ? AND position IS NOT NULL"
        return sorted(position for key in ids for (position,) in db.execute(query, (head.key, key)))


def load_posts(store: Store, head: Head) -> list[Post]:
    with store.reading() as db:
        posts = list(posts_between(db, head.key, 0, None))
        if sum(not post.deleted for post in posts) != _heads(db, "WHERE key = ?", head.key)[0].shown:
            raise sqlite3.DatabaseError("posts are missing")
    return as_members_see(posts)


def load_thread(store: Store, head: Head) -> Thread:
    """With what its last reading knew that it lacked."""
    posts = load_posts(store, head)
    if posts and (withheld := store.mark(f"{WITHHELD_MARK} {head.key}")):
        posts[0] = posts[0].with_gap("somewhere", withheld)
    if posts and store.mark(f"{UNREAD_MARK} {head.key}"):
        posts[-1] = posts[-1].with_gap("unread")
    return Thread(posts, head.title, head.engine, head.url, head.read_at, head.warnings)


def posts_between(db: sqlite3.Connection, thread: int, first: int, last: int | None) -> Iterator[Post]:
    """The posts from one place to another, deleted ones included."""
    rows = db.execute(
        """SELECT id, number, author, time, author_id, url, engine, position, html, checksum, edited, hidden
        FROM posts JOIN versions USING (thread, id) LEFT JOIN notices USING (thread, id)
        WHERE thread = ? AND place BETWEEN ? AND ? ORDER BY place, version""",
        (thread, first, 2**62 if last is None else last),
    )
    for _, group in groupby(rows, itemgetter(0)):
        versions = list(group)
        if any(not isinstance(row[8], str) or checksum(row[8]) != row[9] for row in versions):
            raise sqlite3.DatabaseError("a post's text has changed on the disk")
        key, number, author, time, author_id, url, engine, position, html, _, edited, hidden = versions[0]
        author, engine = intern(author), engine and intern(engine)
        edits = tuple(row[8] for row in versions[1:])
        between = read_interval(time) if time and "/" in time else None
        time = datetime.fromisoformat(time) if time and not between else None
        standing = (position is None, between, bool(edited), bool(hidden))
        yield Post(number, key, author, time, html, author_id, url, engine, edits, *standing)


def checksum(html: str) -> int:
    """SQLite notices damage to its own structure, but not to a text."""
    return zlib.crc32(html.encode())
