"""Changing a game file: under a lock, checked before it is kept, and replaced in one step."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from assistant.gamefile import statements
from assistant.gamefile.load import loads, read_bytes
from assistant.gamefile.write import event_values, keep_private
from assistant.model.errors import StorageError
from assistant.model.events import Event
from assistant.model.gamefile import GameFile
from assistant.model.text import decode, encoding_of

LOCK_SECONDS = 20


class Amendment:
    """The text of a game file, being changed."""

    def __init__(self, text: str, name: str) -> None:
        self.text = text
        self._name = name
        self._checked: tuple[str, GameFile] | None = None

    @property
    def file(self) -> GameFile:
        """The text as it stands, checked."""
        if not self._checked or self._checked[0] != self.text:
            self._checked = self.text, loads(self.text, self._name)
        return self._checked[1]

    def add_event(self, event: Event) -> None:
        self.add("events", event_values(event))

    def add(self, table: str, values: dict[str, object]) -> None:
        self.text = statements.append_table(self.text, table, values)

    def remove(self, table: str, index: int) -> None:
        self.text = statements.remove_table(self.text, table, index)

    def set(self, table: str, key: str, value: object) -> None:
        self.text = statements.set_key(self.text, table, key, value)


@contextmanager
def amending(path: Path) -> Iterator[Amendment]:
    """Hand out the file's present text, and keep what is made of it unless the block raises."""
    from filelock import FileLock, Timeout

    read_bytes(path)  # A missing file is the user's slip, and must not leave a lock behind.
    real = path.resolve()
    try:
        with FileLock(real.with_name(f".{real.name}.lock"), timeout=LOCK_SECONDS):
            data = read_bytes(path)
            amendment = Amendment(decode(data), str(path))
            yield amendment
            if amendment.text != decode(data):
                _ = amendment.file  # Raises if the result is no game file.
                if read_bytes(path) != data:
                    raise StorageError(f"{path}: An editor saved the file just now. Nothing was changed; try again.")
                _replace(real, _encoded_like(data, amendment.text))
    except Timeout:
        raise StorageError(f"{path}: Another mafiamod is changing the file. Nothing was changed; try again.") from None
    except OSError as error:
        cure = "Free some disk space, or check that you may write there, and give the ruling again."
        raise StorageError(f"{path}: It could not be written ({error.strerror}), and is unchanged. {cure}") from None


def _encoded_like(old: bytes, text: str) -> bytes:
    """In the old file's line ends and encoding; Windows-1252 becomes UTF-8, which can hold any name."""
    encoding = encoding_of(old)
    if "\r\n" in old.decode(encoding, errors="replace"):
        text = text.replace("\n", "\r\n")
    plain = encoding == "cp1252" or (encoding == "utf-8-sig" and not old.startswith(b"\xef\xbb\xbf"))
    return text.encode("utf-8" if plain else encoding, errors="replace")


def _replace(path: Path, data: bytes) -> None:
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".new")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        shutil.copymode(path, name)
        keep_private(Path(name))
        Path(name).replace(path)
    finally:
        with suppress(OSError):
            Path(name).unlink()
