"""Taking turns with other processes that watch the same game. The system frees the locks of one that is killed."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

LOCK_SECONDS = 10


@contextmanager
def turn_at(game: Path, work: str) -> Iterator[bool]:
    """Yields False if another process is still at this work, which can then be left to it."""
    real, ours = game.resolve(), True
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(real.with_name(f".{real.name}.{work}.lock"), timeout=LOCK_SECONDS))
        except Timeout:
            ours = False
        except OSError:
            pass  # Where no lock can be made, nothing else can be written to quarrel over.
        yield ours
