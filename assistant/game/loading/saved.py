"""A game whose threads are saved pages or posts files, with the record of what they showed before."""

import os
from pathlib import Path

from assistant.forums import is_url, read_source
from assistant.forums.sources.any_source import find_path
from assistant.game.game import Game
from assistant.model.errors import ThreadError
from assistant.model.plumbing.clock import Clock
from assistant.model.post import Thread
from assistant.model.schema.gamefile import GameFile


def saved_game(path: Path, file: GameFile, clock: Clock) -> Game:
    """A game whose thread is a path, or has not been given yet."""
    if not file.thread:
        return Game(path, file, Thread([]), clock)
    first, *later = file.sources
    threads = [read_source(first, base=path.parent), *(_later_thread(path, source) for source in later)]
    if file.keep_record and any(map(_is_copy_of_a_forum, threads)):
        threads = _with_their_records(path, file, threads, clock)
    if not later:
        return Game(path, file, threads[0], clock)
    from assistant.game.loading.weaving import woven

    return Game(path, file, woven(file, threads), clock)


def _later_thread(path: Path, source: str) -> Thread:
    if is_url(source):
        raise ThreadError(f"{source}: a game's threads must all be links, or all be saved pages. Save this one too.")
    found = find_path(source, path.parent)
    if found.is_file() and not found.stat().st_size:  # An export stops at its last public post.
        return Thread([], warnings=(f"{found} holds no posts, so that thread is counted as empty.",))
    return read_source(source, base=path.parent)


def _is_copy_of_a_forum(thread: Thread) -> bool:
    """Saved pages are, and so is a posts file that names its engine. Any other is its author's, to change at will."""
    return thread.engine is not None


def may_write_beside(path: Path) -> bool:
    """A folder that nobody may write to is left alone by an administrator too, whom the system would let."""
    folder = path.resolve().parent
    return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & 0o222)


def _with_their_records(path: Path, file: GameFile, threads: list[Thread], clock: Clock) -> list[Thread]:
    """In a read-only folder, a record that is there is used and none is begun."""
    from assistant.store.database import Store

    store, may_write = Store(path), may_write_beside(path)
    if not (may_write or store.path.exists()):
        return threads
    from assistant.game.lost_store import name_store_if_needed
    from assistant.store.copies import with_record

    recorded = []
    for source, thread in zip(file.sources, threads, strict=True):
        if _is_copy_of_a_forum(thread):
            thread = with_record(store, source, thread, file.sources, clock.now(), may_write=may_write)
        recorded.append(thread)
    if may_write:
        name_store_if_needed(path, file)
    return recorded
