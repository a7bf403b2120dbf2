"""Keeping a published tally fresh: the user's own upload command, run until it has worked."""

import subprocess
import tempfile
import threading
from collections.abc import Callable, Hashable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from assistant.game.game import Game
from assistant.model.errors import InputError
from assistant.store.database import Store
from assistant.watch.health import NotPublished

UPLOAD_SECONDS = 300
_LAST_WORDS = 300
_one_at_a_time = threading.Lock()


class Polled(NamedTuple):
    """A game when its tally is to be renewed. Its posts are loaded only if they are asked for."""

    path: Path
    version: Hashable
    """Another one whenever the game file or a post has changed."""
    read_at: datetime | None
    """Of the last reading that players may know of."""
    load: Callable[[], Game]


def folders_for(games: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """By each game's resolved path: the folder itself for one game, and for several a subfolder each."""
    paths = list(dict.fromkeys(game.resolve() for game in games))
    if len(paths) == 1:
        return {paths[0]: folder}
    # Each game may be a game.toml in a folder of its own.
    for names in ([path.stem for path in paths], [f"{path.parent.name}-{path.stem}" for path in paths]):
        if len({name.casefold() for name in names}) == len(paths):
            return {path: folder / name for path, name in zip(paths, names, strict=True)}
    raise InputError(f"Two of the games would be published in one subfolder of {folder}. Rename one game file.")


def upload(game: Path, command: str, *, changed: bool) -> None:
    """Run the command if the site has changed, or is still owed its last upload, by this process or an earlier one."""
    store = Store(game)
    if changed:
        store.set_mark("upload owed", True)
    elif not store.mark("upload owed"):
        return
    with _one_at_a_time:
        _run(command)
    store.set_mark("upload owed", False)


def _run(command: str) -> None:
    """The command is not repeated in messages: it may hold a token."""
    # Not a pipe: a child of the shell could hold that open long after the time is up.
    with tempfile.TemporaryFile() as output:
        try:
            code = subprocess.call(
                command, shell=True, stdin=subprocess.DEVNULL, stdout=output, stderr=output, timeout=UPLOAD_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise NotPublished(
                f"The upload command took over {UPLOAD_SECONDS} seconds. It will be run again."
            ) from None
        output.seek(max(output.seek(0, 2) - _LAST_WORDS, 0))
        words = " ".join(output.read().decode(errors="replace").split())
    if code:
        raise NotPublished(f"The upload command failed with exit code {code}, and will be run again. {words}".strip())
