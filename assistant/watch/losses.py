"""Telling of a lost ruling or a lost store: on the screen at every start, and on the phone once."""

from contextlib import suppress
from pathlib import Path

from assistant.game.manage.losses import STORE_LOST, losses
from assistant.model.errors import StorageError
from assistant.model.schema.gamefile import GameFile
from assistant.store.database import Store, digest, set_mark
from assistant.watch.announcing import queue

_TOLD = "losses told"


def report_losses(store: Store, path: Path, file: GameFile) -> list[str]:
    """Queue an alert for what is newly lost, and return the warnings that stand."""
    found = losses(path, file)
    lost = {digest(repr(change)): found.summary for change in found.changes}
    lost |= {"store": STORE_LOST} if found.store else {}
    with suppress(StorageError):  # The poll reports a failing store.
        _queue_new(store, file, lost)
    return found.warnings(lambda *options: " ".join([f'mafiamod restore "{path}"', *options]))


def _queue_new(store: Store, file: GameFile, lost: dict[str, str]) -> None:
    told = store.mark(_TOLD) or []
    if list(lost) != told:
        with store.writing() as db:
            for words in dict.fromkeys(words for key, words in lost.items() if key not in told):
                queue(db, file, "failure", f"{words} The desk or `mafiamod status` says what to do.")
            set_mark(db, _TOLD, list(lost))
