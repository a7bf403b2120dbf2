"""Opening a game: its file, and its posts from the forum and the store, or from saved files."""

from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.game.game import Game
from assistant.game.loading.changes import is_live
from assistant.game.loading.saved import may_write_beside
from assistant.game.loading.saved import saved_game as saved_game
from assistant.gamefile.amend import locked
from assistant.gamefile.load import load
from assistant.model.errors import InputError, StorageError, ThreadError
from assistant.model.plumbing.atomic_write import clear_leftovers, leftovers
from assistant.model.plumbing.clock import Clock
from assistant.model.post import Progress
from assistant.model.schema.gamefile import GameFile

if TYPE_CHECKING:
    from assistant.game.loading.live import Reread


def open_game(
    path: str | Path, *, offline: bool = False, clock: Clock | None = None, progress: Progress | None = None
) -> Game:
    """Read a game file and its thread. With `offline`, no request is made to the forum.

    If the forum fails, the stored posts are used, and `thread.warnings` says how old they are. With none stored,
    it raises `ThreadError`.
    """
    return open_rereading(Path(path), "usual", offline=offline, clock=clock or Clock(), progress=progress)


def open_rereading(path: Path, reread: "Reread", *, offline: bool, clock: Clock, progress: Progress | None) -> Game:
    """As `open_game`. Where `reread` is "all", stored posts will not do, and it raises if the forum cannot be read."""
    file = load_with_store(path)
    if not is_live(file):
        return saved_game(path, file, clock)
    from assistant.game.loading import live

    if offline and reread == "all":
        raise InputError(f"{live.NOT_WHOLE} That cannot be done offline.")
    if offline:
        return live.from_store(path, file, clock)
    from assistant.game.loading.recorder import client_for

    with closing(client_for(path, file, clock, ask=True)) as client:
        return live.from_forum(path, file, client, progress, reread)


def load_with_store(path: Path) -> GameFile:
    file = load(path)
    prepare_folder(path, file)
    return file


def prepare_folder(path: Path, file: GameFile) -> None:
    """Clear away what a killed process left beside the game file, and fetch its store if that was left behind."""
    _clear_leftovers(path, of=path.resolve())
    if is_live(file):
        from assistant.game.loading.stored import link_of

        with suppress(ThreadError):  # A bad address is reported when the thread is read.
            _prepare_store(path, file, link_of(file))
    elif file.thread and file.keep_record and _may_have_a_store(path, file):
        _prepare_store(path, file, file.thread)


def _may_have_a_store(path: Path, file: GameFile) -> bool:
    """A game on saved pages names its store only once that holds an edit. Until then it can only be in the folder."""
    return may_write_beside(path) and bool(file.store_id or any(path.resolve().parent.glob("*.sqlite")))


def _prepare_store(path: Path, file: GameFile, link: str) -> None:
    from assistant.game.lost_store import fetch_store
    from assistant.store.database import Store

    _clear_leftovers(path, of=Store(path).path)
    fetch_store(path, file, link)


def _clear_leftovers(path: Path, of: Path) -> None:
    if leftovers(of.parent, of.name.__eq__):
        with suppress(StorageError, OSError), locked(path, wait=False):  # Whoever holds the lock still needs its copy.
            clear_leftovers(of.parent, of.name.__eq__)
