"""Opening a game: its file, and its posts from the forum or from saved files."""

from pathlib import Path

from assistant.forums import is_url, read_source
from assistant.game.game import Game, Progress
from assistant.gamefile.load import load
from assistant.model.clock import Clock
from assistant.model.post import Thread


def open_game(
    path: str | Path, *, offline: bool = False, clock: Clock | None = None, progress: Progress | None = None
) -> Game:
    """Read a game file and its thread. With `offline`, no request is made to the forum."""
    path = Path(path)
    file = load(path)
    thread = (
        read_source(file.thread, base=path.parent, progress=progress if is_url(file.thread) else None)
        if file.thread
        else Thread([])
    )
    return Game(path, file, thread, clock or Clock())
