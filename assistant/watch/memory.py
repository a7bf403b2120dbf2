"""Keeping a watch of many long games small. Only a long reading and a replay hold a whole thread."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

LONG_DAY = 500
"""Posts. Only two days this long are reread at one time."""
LARGE_REPLAY = 10_000
"""Objects left behind, from which it is worth the time of a collection to free them at once."""
_M_ARENA_MAX = -8

first_reads = threading.BoundedSemaphore(2)
_long_rereads = threading.BoundedSemaphore(2)
_replays = threading.Lock()


def rereading(posts: int) -> AbstractContextManager[object]:
    return _long_rereads if posts >= LONG_DAY else nullcontext()


@contextmanager
def one_replay() -> Iterator[None]:
    """Replays gain nothing by running side by side. Their state has cycles, which Python frees only now and then."""
    with _replays:
        before = sys.getallocatedblocks()
        yield
        if sys.getallocatedblocks() - before > LARGE_REPLAY:
            gc.collect()


def share_one_heap() -> None:
    """glibc gives each thread a heap that keeps what it frees, so that every worker would keep a game's worth."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
