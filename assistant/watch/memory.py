"""Keeping a watch of many long games small. Only a long reading and a replay hold a whole thread."""

import sys
import threading
from contextlib import AbstractContextManager, nullcontext, suppress

LONG_DAY = 500
"""Posts. Only two days this long are reread at one time."""
_M_ARENA_MAX = -8

first_reads = threading.BoundedSemaphore(2)
_long_rereads = threading.BoundedSemaphore(2)
one_replay = threading.Lock()
"""Replays gain nothing by running side by side."""


def rereading(posts: int) -> AbstractContextManager[object]:
    return _long_rereads if posts >= LONG_DAY else nullcontext()


def share_one_heap() -> None:
    """glibc gives each thread a heap that keeps what it frees, so that every worker would keep a game's worth."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
