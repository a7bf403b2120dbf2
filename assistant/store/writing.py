"""Writing a reading of the forum into the store, in one transaction."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from assistant.model.post import Post, Thread
from assistant.store.database import Store, digest, set_mark
from assistant.store.merging import merged
from assistant.store.revisions import add_revision, new_revision, note_newest
from assistant.store.threads import UNREAD_MARK, WITHHELD_MARK, Head, checksum, posts_between

if TYPE_CHECKING:
    from assistant.forums.sources.live import Reading

_MOST_EDITS_NOTED = 10
"""Of one post. Each changes the game file, and a widget that differs on every fetch must not do that for ever."""


class Overtaken(Exception):
    """Another process changed the record during this reading, which may therefore be the older of the two."""


def keep_first(store: Store, link: str, reading: "Reading", instead_of: Head | None = None) -> None:
    """Begin the record of a thread with a reading of all of it. A record that the link led to before stays."""
    with _changing(store) as db:
        known = db.execute("SELECT thread FROM links WHERE digest = ?", (digest(link),)).fetchone()
        if known != (instead_of and (instead_of.key,)):
            raise Overtaken
        _keep(db, _new_thread(db), link, reading, to_end=True)


def keep(store: Store, head: Head, link: str, reading: "Reading", *, to_end: bool = True) -> None:
    """Lay a reading over the record.

    Its first post must be stored at the same position, unless it opens the thread. So must its last, unless the
    reading goes to the thread's end. Posts in between that it lacks are deleted.
    """
    with _changing(store) as db:
        _require_unchanged(db, head)
        _keep(db, head.key, link, reading, to_end)


def keep_copy(store: Store, head: Head | None, source: str, thread: Thread, now: datetime) -> None:
    """Make these posts the whole record of a thread that is read from a copy. With no `head`, it is a new one."""
    with _changing(store) as db:
        if head:
            _require_unchanged(db, head)
        key = head.key if head else _new_thread(db)
        stored = list(posts_between(db, key, 0, None))
        # A record that was begun live may have rows and versions that only staff saw, which a copy leaves out.
        versions = {post.id: len(post.edits) + 1 for post in thread.posts}
        surplus = [(key, post.id, versions.get(post.id, 0)) for post in stored]
        db.executemany("DELETE FROM versions WHERE thread = ? AND id = ? AND version >= ?", surplus)
        db.execute("DELETE FROM posts WHERE thread = ?", (key,))
        _write(db, key, 0, 0, stored, thread.posts, now)
        if not head:
            about = (thread.url or "", thread.title, thread.engine, now.astimezone(UTC).isoformat(), key)
            db.execute("UPDATE threads SET url = ?, title = ?, engine = ?, read_at = ? WHERE key = ?", about)
        db.execute("REPLACE INTO links VALUES (?, ?)", (digest(source), key))


def note_unread(store: Store, head: Head) -> None:
    """This thread has failed while others of its game were read. Its next reading takes the note away."""
    with store.writing() as db:
        _set_gap(db, head.key, UNREAD_MARK, 1)


@contextmanager
def _changing(store: Store) -> Iterator[sqlite3.Connection]:
    """A transaction, after which a new revision is also noted beside the store."""
    query = "SELECT revision FROM revisions ORDER BY key DESC LIMIT 1"
    with store.writing() as db:
        before = db.execute(query).fetchone()
        yield db
        after = db.execute(query).fetchone()
    if after != before:
        note_newest(store, after[0])


def _new_thread(db: sqlite3.Connection) -> int:
    added = db.execute("INSERT INTO threads (url, address, read_at, revision, warnings) VALUES ('','','','','[]')")
    assert added.lastrowid
    return added.lastrowid


def _require_unchanged(db: sqlite3.Connection, head: Head) -> None:
    if db.execute("SELECT revision FROM threads WHERE key = ?", (head.key,)).fetchone() != (head.revision,):
        raise Overtaken


def _keep(db: sqlite3.Connection, thread: int, link: str, reading: "Reading", to_end: bool) -> None:
    first = _place_of(db, thread, reading.posts[0]) if reading.first else 0
    last = None if to_end else _place_of(db, thread, reading.posts[-1])
    shown = {post.id: post for post in reading.posts}
    stored = [_sharing_text(post, shown.get(post.id)) for post in posts_between(db, thread, first, last)]
    if reading.first:
        stored += _from_further_back(db, thread, shown.keys() - {post.id for post in stored})
    posts = merged(stored, reading.posts)
    if posts != stored:
        _write(db, thread, first, reading.first, stored, posts, reading.read_at)
    if to_end:
        read_at, warnings = reading.read_at.astimezone(UTC).isoformat(), json.dumps(reading.warnings)
        db.execute(
            "UPDATE threads SET url = ?, address = ?, title = ?, engine = ?, read_at = ?, warnings = ? WHERE key = ?",
            (reading.url, reading.address, reading.title, reading.engine, read_at, warnings, thread),
        )
        db.execute("REPLACE INTO links VALUES (?, ?)", (digest(link), thread))
        _set_gap(db, thread, WITHHELD_MARK, reading.withheld)
        _set_gap(db, thread, UNREAD_MARK, 0)


def _set_gap(db: sqlite3.Connection, thread: int, mark: str, value: int) -> None:
    """A gap that opens or closes changes the game, so the thread gets a new revision although no post has changed."""
    name = f"{mark} {thread}"
    row = db.execute("SELECT value FROM marks WHERE name = ?", (name,)).fetchone()
    if value != (json.loads(row[0]) if row else 0):
        set_mark(db, name, value)
        db.execute("UPDATE threads SET revision = ? WHERE key = ?", (new_revision(), thread))


def _write(
    db: sqlite3.Connection, thread: int, place: int, position: int, stored: list[Post], posts: list[Post], now: datetime
) -> None:
    """Put `posts` where `stored` were. The first of them has this place and this position."""
    _write_posts(db, thread, place, position, posts)
    _write_notices(db, thread, stored, posts)
    _write_versions(db, thread, stored, posts, now.astimezone(UTC).isoformat())
    versions = {post.id: len(post.versions) for post in posts}
    is_edit = any(len(post.versions) < min(versions.get(post.id, 0), _MOST_EDITS_NOTED + 1) for post in stored)
    revision = new_revision()
    add_revision(db, revision, is_edit=is_edit)
    db.execute("UPDATE threads SET revision = ? WHERE key = ?", (revision, thread))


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


def _write_notices(db: sqlite3.Connection, thread: int, stored: list[Post], posts: list[Post]) -> None:
    noted = {post.id for post in stored if post.edited or post.hidden}
    rows = [(thread, p.id, p.edited, p.hidden) for p in posts if p.edited or p.hidden or p.id in noted]
    db.executemany("REPLACE INTO notices VALUES (?, ?, ?, ?)", rows)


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
