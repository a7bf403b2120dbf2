"""Opening a game: its file, and its posts from the forum and the store, or from saved files."""

from contextlib import closing, suppress
from pathlib import Path

from assistant.forums import is_url, read_source
from assistant.forums.sources.any_source import find_path
from assistant.game.game import Game
from assistant.game.loading.changes import is_live
from assistant.gamefile.amend import locked
from assistant.gamefile.load import load
from assistant.model.errors import StorageError, ThreadError
from assistant.model.plumbing.atomic_write import clear_leftovers, leftovers
from assistant.model.plumbing.clock import Clock
from assistant.model.post import Progress, Thread
from assistant.model.schema.gamefile import GameFile


def open_game(
    path: str | Path, *, offline: bool = False, clock: Clock | None = None, progress: Progress | None = None
) -> Game:
    """Read a game file and its thread. With `offline`, no request is made to the forum and no post is stored.

    If the forum fails, the stored posts are used, and `thread.warnings` says how old they are. With none stored,
    it raises `ThreadError`.
    """
    path, clock = Path(path), clock or Clock()
    file = load_with_store(path)
    if not is_live(file):
        return saved_game(path, file, clock)
    from assistant.game.loading import live

    if offline:
        return live.from_store(path, file, clock)
    from assistant.game.loading.recorder import client_for

    with closing(client_for(path, file, clock, ask=True)) as client:
        return live.from_forum(path, file, client, progress)


def load_with_store(path: Path) -> GameFile:
    file = load(path)
    prepare_folder(path, file)
    return file


def prepare_folder(path: Path, file: GameFile) -> None:
    """Clear away what a killed process left beside the game file, and fetch its store if that was left behind."""
    _clear_leftovers(path, of=path.resolve())
    if is_live(file):
        from assistant.game.loading.lost_store import fetch_store
        from assistant.game.loading.stored import link_of
        from assistant.store.database import Store

        _clear_leftovers(path, of=Store(path).path)
        with suppress(ThreadError):  # A bad address is reported when the thread is read.
            fetch_store(path, file, link_of(file))


def _clear_leftovers(path: Path, of: Path) -> None:
    if leftovers(of.parent, of.name.__eq__):
        with suppress(StorageError, OSError), locked(path, wait=False):  # Whoever holds the lock still needs its copy.
            clear_leftovers(of.parent, of.name.__eq__)


def saved_game(path: Path, file: GameFile, clock: Clock) -> Game:
    """A game whose thread is a path, or has not been given yet."""
    if not file.threads:
        return Game(path, file, read_source(file.thread, base=path.parent) if file.thread else Thread([]), clock)
    from assistant.game.loading.weaving import woven

    first, *later = file.sources
    threads = [read_source(first, base=path.parent), *(_later_thread(path, source) for source in later)]
    return Game(path, file, woven(file, threads), clock)


def _later_thread(path: Path, source: str) -> Thread:
    if is_url(source):
        raise ThreadError(f"{source}: a game's threads must all be links, or all be saved pages. Save this one too.")
    found = find_path(source, path.parent)
    if found.is_file() and not found.stat().st_size:  # An export stops at its last public post.
        return Thread([], warnings=(f"{found} holds no posts, so that thread is counted as empty.",))
    return read_source(source, base=path.parent)
