"""A game on a live forum, for one command: as fresh as can be had, and honest about it where that is not fresh."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from assistant.game.game import Game
from assistant.game.loading import rereading
from assistant.game.loading.quoted import note_quoted
from assistant.game.loading.stored import NothingStored, pinned, stored_game, warned
from assistant.model.advice import Advice
from assistant.model.errors import ThreadError
from assistant.model.plumbing.clock import Clock
from assistant.model.post import Progress
from assistant.model.schema.gamefile import GameFile
from assistant.model.text import in_words
from assistant.public.game import moment_text
from assistant.store.database import Store, Unwritable

if TYPE_CHECKING:
    from assistant.forums.http.client import Client

NOT_REREAD = "The day has not been reread for edits since it was decided. Read the thread again before you post a flip."
NOT_WHOLE = "Nothing is written until the whole thread has been read again, since words may have been removed from it."

Reread = Literal["usual", "quoted", "all"]
"""What is read again besides the newest posts: what any command needs, also the posts that the tally quotes, or all."""


def from_forum(path: Path, file: GameFile, client: "Client", progress: Progress | None, reread: Reread) -> Game:
    try:
        return pinned(_refreshed(Store(path), path, file, client, progress, reread))
    except (ThreadError, Unwritable) as trouble:
        if reread == "all":
            raise ThreadError(Advice.of(trouble).reworded(f"{NOT_WHOLE} {{}}")) from trouble
        with suppress(NothingStored):
            return from_store(path, file, client.clock, Advice.of(trouble))
        raise


def _refreshed(
    store: Store, path: Path, file: GameFile, client: "Client", progress: Progress | None, reread: Reread
) -> Game:
    from assistant.game.loading.recorder import Recorders

    recorder, clock = Recorders(store, file, client, progress), client.clock
    read_from = recorder.refresh([0] * len(file.sources) if reread == "all" else None)
    recorder.sweep()
    game = stored_game(store, path, file, clock)
    wanted = rereading.reread_wanted(game)
    if wanted and not rereading.is_fresh(store, wanted, clock.now()):
        if not wanted.is_done_by(read_from):
            recorder.refresh(wanted.starts)
            game = stored_game(store, path, file, clock)
        rereading.note_reread(store, rereading.reread_wanted(game) or wanted, clock.now())
    if reread == "quoted":
        note_quoted(game)
        recorder.reread_quoted()
        game = stored_game(store, path, file, clock)
    return game


def from_store(path: Path, file: GameFile, clock: Clock, *trouble: str) -> Game:
    game = stored_game(Store(path), path, file, clock)
    read_at = game.thread.read_at
    assert read_at
    since = clock.now() - read_at
    words = in_words(since, 2) if since.total_seconds() >= 60 else "less than a minute"
    age = f"{words} ago ({moment_text(read_at.astimezone(file.zone))})"
    unchecked = [NOT_REREAD] if rereading.awaits_reread(game) else []
    return warned(game, *trouble, f"Using the stored posts. The thread was last read {age}.", *unchecked)
