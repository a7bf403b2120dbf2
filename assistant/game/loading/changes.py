"""Whether a game has changed, at a small part of the cost of opening it."""

import os
import time
from collections.abc import Hashable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.forums.sources.any_source import find_path, is_url
from assistant.gamefile.load import loads, read_bytes
from assistant.model.errors import MafiamodError
from assistant.model.schema.gamefile import GameFile
from assistant.model.text import decode

if TYPE_CHECKING:
    from assistant.store.threads import Head

SETTLED_SECONDS = 2.5
"""File times are coarse, on FAT to two seconds: a file written more lately could change and keep its time."""


def is_live(file: GameFile) -> bool:
    """Whether the game's thread is on the web."""
    return bool(file.thread and is_url(file.thread))


def fingerprint(path: str | Path) -> Hashable:
    """Changes when the game file or its posts do, and not for a poll that finds nothing. It never raises."""
    data = b""
    try:
        data = read_bytes(path := Path(path))
        return data, posts_fingerprint(path, file_of(data, path))
    except MafiamodError as error:
        return data, str(error)


def last_read(path: str | Path) -> datetime | None:
    """When the game's forum last answered. None for saved pages, and where that cannot be told."""
    with suppress(MafiamodError):
        file = file_of(read_bytes(path := Path(path)), path)
        if is_live(file):
            return min(head.read_at for head in _heads_of(path, file))
    return None


@lru_cache(maxsize=64)
def file_of(data: bytes, path: Path) -> GameFile:
    return loads(decode(data), str(path))


def posts_fingerprint(path: Path, file: GameFile) -> Hashable:
    if not file.thread:
        return None
    if is_live(file):
        return tuple(head.revision for head in _heads_of(path, file))
    files = tuple(_files_fingerprint(find_path(source, path.parent)) for source in file.sources)
    return files, _stored_edits(path, file)


def _stored_edits(path: Path, file: GameFile) -> Hashable:
    """Changes when the store of saved pages is lost or put back. The file names one only once it holds an edit."""
    if not file.store_id:
        return None
    from assistant.store.database import Store
    from assistant.store.revisions import last_edit_revision

    return last_edit_revision(Store(path))


def _files_fingerprint(source: Path) -> Hashable:
    files = [source]
    with suppress(OSError):  # It is no folder.
        # Only what can be a page: our own store and locks may lie in the same folder, and change with every poll.
        names = (each for each in source.iterdir() if not each.name.startswith(".") and ".sqlite" not in each.name)
        files = sorted(filter(Path.is_file, names))
    return tuple((each.name, file_stamp(each)) for each in files)


def file_stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (Path.stat takes twice as long)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


_heads: dict[Path, tuple[object, Path, object, list["Head"]]] = {}
"""For each game: its threads, its store, the store's stamp, and what the store said then."""


def _heads_of(path: Path, file: GameFile) -> list["Head"]:
    if (known := _heads.get(path)) and known[0] == file.sources and known[2] == file_stamp(known[1]):
        return known[3]
    from assistant.game.loading.stored import links_of, stored_head
    from assistant.store.database import Store

    store = Store(path)
    stamp = file_stamp(store.path)
    heads = [stored_head(store, link) for link in links_of(file)]
    if stamp and time.time() - stamp[0] / 1e9 > SETTLED_SECONDS:
        _heads[path] = file.sources, store.path, stamp, heads
    return heads
