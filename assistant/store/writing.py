"""Writing a reading of the forum into the store, in one transaction."""

import json
import os
import sqlite3
from datetime import UTC
from typing import TYPE_CHECKING

from assistant.model.post import Post
from assistant.store.database import Store, digest
from assistant.store.merging import merged
from assistant.store.threads import Head, checksum, posts_between

if TYPE_CHECKING:
    from assistant.forums.sources.live import Reading


class Overtaken(Exception):
    """Another process changed the record during this reading, which may therefore be the older of the two."""


def keep_first(store: Store, link: str, reading: "Reading", instead_of: Head | None = None) -> None:
    """Begin the record of a thread with a reading of all of it. A record that the link led to before stays."""
    with store.writing() as db:
        known = db.execute("SELECT thread FROM links WHERE digest = ?", (digest(link),)).fetchone()
        if known != (instead_of and (instead_of.key,)):
            raise Overtaken
        added = db.execute("INSERT INTO threads (url, address, read_at, revision, warnings) VALUES ('','','','','[]')")
        assert added.lastrowid
        _keep(db, added.lastrowid, link, reading, to_end=True)


def keep(store: Store, head: Head, link: str, reading: "Reading", *, to_end: bool = True) -> None:
    """Lay a reading over the record.

    Its first post must be stored at the same position, unless it opens the thread. So must its last, unless the
    reading goes to the thread's end. Posts in between that it lacks are deleted.
    """
    with store.writing() as db:
        if db.execute("SELECT revision FROM threads WHERE key = ?", (head.key,)).fetchone() != (head.revision,):
            raise Overtaken
        _keep(db, head.key, link, reading, to_end)


def _keep(db: sqlite3.Connection, thread: int, link: str, reading: "Reading", to_end: bool) -> None:
    first = _place_of(db, thread, reading.posts[0]) if reading.first else 0
    last = None if to_end else _place_of(db, thread, reading.posts[-1])
    shown = {post.id: post for post in reading.posts}
    stored = [_sharing_text(post, shown.get(post.id)) for post in posts_between(db, thread, first, last)]
    if reading.first:
        stored += _from_further_back(db, thread, shown.keys() - {post.id for post in stored})
    posts = merged(stored, reading.posts)
    if posts != stored:
        _write_posts(db, thread, first, reading.first, posts)
        _write_versions(db, thread, stored, posts, reading.read_at.astimezone(UTC).isoformat())
        db.execute("UPDATE threads SET revision = ? WHERE key = ?", (os.urandom(8).hex(), thread))
    if to_end:
        read_at, warnings = reading.read_at.astimezone(UTC).isoformat(), json.dumps(reading.warnings)
        db.execute(
            "UPDATE threads SET url = ?, address = ?, title = ?, engine = ?, read_at = ?, warnings = ? WHERE key = ?",
            (reading.url, reading.address, reading.title, reading.engine, read_at, warnings, thread),
        )
        db.execute("REPLACE INTO links VALUES (?, ?)", (digest(link), thread))


def _sharing_text(stored: Post, shown: Post | None) -> Post:
    """So that a long day which is read again is in memory only once. Equal times may still differ in their zone."""
    return shown._replace(time=stored.time, between=stored.between) if shown and shown == stored else stored


def _from_further_back(db: sqlite3.Connection, thread: int, ids: set[str]) -> list[Post]:
    """A deleted post may come back in a later place, and is then no new one."""
    query = "SELECT place FROM posts WHERE thread = ? AND id = ?"
    places = [place for key in ids for (place,) in db.execute(query, (thread, key))]
    return [post for place in places for post in posts_between(db, thread, place, place)]


def _place_of(db: sqlite3.Connection, thread: int, post: Post) -> int:
    return int(db.execute("SELECT place FROM posts WHERE thread = ? AND id = ?", (thread, post.id)).fetchone()[0])


def _write_posts(db: sqlite3.Connection, thread: int, first_place: int, position: int, posts: list[Post]) -> None:
    for place, post in enumerate(posts, first_place):
        where = (thread, post.id, place, None if post.deleted else position, post.number)
        time = post.time.isoformat() if post.time else post.interval
        about = (post.author, time, post.author_id, post.url, post.engine)
        db.execute("REPLACE INTO posts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", where + about)
        position += not post.deleted


def _write_versions(db: sqlite3.Connection, thread: int, stored: list[Post], posts: list[Post], seen_at: str) -> None:
    known = {post.id: (post.html, *post.edits) for post in stored}
    db.executemany(
        "REPLACE INTO versions VALUES (?, ?, ?, ?, ?, ?)",
        (
            (thread, post.id, version, seen_at, html, checksum(html))
            for post in posts
            for version, html in enumerate((post.html, *post.edits))
            if known.get(post.id, ())[version : version + 1] != (html,)
        ),
    )
