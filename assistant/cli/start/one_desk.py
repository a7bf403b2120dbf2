"""One desk for the user's own games. The first start holds a lock, and leaves its link for any later start."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from assistant.model.errors import StorageError
from assistant.model.plumbing.atomic_write import keep_private

PATIENCE_SECONDS = 60
"""For another desk to finish starting or stopping."""


class OneDesk:
    """The system frees the lock of a desk that is killed, so a link that it left behind is never followed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._link = folder / "desk.link"
        self._lock = FileLock(folder / "desk.lock")

    def __enter__(self) -> "OneDesk":
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def claim(self) -> bool:
        """Become the one desk, unless there is another."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
            self._link.unlink(missing_ok=True)
        except Timeout:
            return False
        except OSError as error:
            raise StorageError(
                f"{self._folder} cannot be written to ({error.strerror}), and the desk keeps its games there. "
                "Make it a folder that you may write to."
            ) from None
        return True

    def claim_or_find(self) -> str | None:
        """The link of the desk that is running, or None if this one has become it."""
        give_up = time.monotonic() + PATIENCE_SECONDS
        while not self.claim():
            with suppress(OSError):
                link, whole, _ = self._link.read_text(encoding="utf-8").partition("\n")
                if whole:
                    return link
            if time.monotonic() > give_up:
                raise StorageError("Another mafiamod is still starting or stopping. Close its window, and try again.")
            time.sleep(0.1)
        return None

    @contextmanager
    def found_at(self, link: str) -> Iterator[None]:
        """The link holds the token, so only the user may read it."""
        if not self._lock.is_locked:
            yield
            return
        handle = os.open(self._link, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            keep_private(self._link)
            file.write(f"{link}\n")
        try:
            yield
        finally:
            with suppress(OSError):  # On Windows, a later start may have it open.
                self._link.unlink()
