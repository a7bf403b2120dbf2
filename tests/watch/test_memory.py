import threading
from contextlib import ExitStack

import pytest

from assistant.watch import memory

SHORT, LONG, HUGE = memory.LONG_DAY - 1, memory.LONG_DAY, memory.HUGE_DAY


@pytest.mark.parametrize(
    ("under_way", "posts", "waits"),
    [([LONG, HUGE], SHORT, False), ([HUGE], LONG, False), ([LONG, HUGE], LONG, True), ([HUGE], HUGE, True)],
)
def test_only_a_long_day_waits_for_others_to_be_reread(under_way, posts, waits):
    begun = threading.Event()

    def reread():
        with memory.rereading(posts):
            begun.set()

    thread = threading.Thread(target=reread)
    with ExitStack() as stack:
        for length in under_way:
            stack.enter_context(memory.rereading(length))
        thread.start()
        assert begun.wait(0.1 if waits else 60) is not waits
    thread.join()
    assert begun.is_set()
