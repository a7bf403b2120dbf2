"""Opening a game: its file, and its posts from the forum and the store, or from saved files."""

from contextlib import closing
from pathlib import Path

from assistant.forums import read_source
from assistant.game.changes import fingerprint, is_live, last_read
from assistant.game.game import Game
from assistant.gamefile.load import load
from assistant.model.clock import Clock
from assistant.model.gamefile import GameFile
from assistant.model.post import Progress, Thread

__all__ = ["fingerprint", "last_read", "open_game", "saved_game"]


def open_game(
    path: str | Path, *, offline: bool = False, clock: Clock | None = None, progress: Progress | None = None
) -> Game:
    """Read a game file and its thread. With `offline`, no request is made to the forum and nothing is written.

    If the forum fails, the stored posts are used, and `thread.warnings` says how old they are. With none stored,
    it raises `ThreadError`.
    """
    path, clock = Path(path), clock or Clock()
    file = load(path)
    if not is_live(file):
        return saved_game(path, file, clock)
    from assistant.game import opening

    if offline:
        return opening.from_store(path, file, clock)
    from assistant.game.recorder import client_for

    with closing(client_for(path, file, clock, ask=True)) as client:
        return opening.from_forum(path, file, client, progress)


def saved_game(path: Path, file: GameFile, clock: Clock) -> Game:
    """A game whose thread is a path, or has not been given yet. It needs no store."""
    return Game(path, file, read_source(file.thread, base=path.parent) if file.thread else Thread([]), clock)
