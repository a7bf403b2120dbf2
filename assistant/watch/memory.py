"""Keeping a watch of many long games small. Only a long reading and a replay hold a whole thread."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

LONG_DAY = 500
"""Posts. Only two days this long are reread at one time."""
HUGE_DAY = 3000
"""And only one of these."""
_M_ARENA_MAX = -8
_OBJECTS_PER_COLLECTION = 2000

first_reads = threading.BoundedSemaphore(2)
_long_rereads = threading.BoundedSemaphore(2)
_huge_reread = threading.Lock()
one_replay = threading.Lock()
"""Replays gain nothing by running side by side."""


@contextmanager
def rereading(posts: int) -> Iterator[None]:
    with _huge_reread if posts >= HUGE_DAY else nullcontext(), _long_rereads if posts >= LONG_DAY else nullcontext():
        yield


def settle_in() -> None:
    """For a run of weeks: collect garbage often, and use one heap, since a worker's own would keep a game's worth."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    _tell_glibc("mallopt", _M_ARENA_MAX, 1)


def give_back() -> None:
    """After a replay. glibc keeps what is freed between the blocks that are still in use."""
    _tell_glibc("malloc_trim", 0)


def _tell_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            getattr(ctypes.CDLL(None), function)(*arguments)
