"""How many turns of the schedule pass from one request to the forum to the next. No I/O and no clock."""

import math
import random

from assistant.forums.addresses import is_loopback
from assistant.model.errors import ThreadError
from assistant.watch.health import WANTS_A_PERSON

EVERY = 60.0
SHORTEST_EVERY = 15.0
"""Seconds. A real forum is never asked more often, whatever the schedule."""
AT_NIGHT = 5
AFTER_THE_GAME = 60
LONGEST_BACKOFF = 10
AFTER_A_BOT_CHECK = 60


def turns_for(*, is_day: bool, is_over: bool) -> int:
    if is_over:
        return AFTER_THE_GAME
    return 1 if is_day else AT_NIGHT


def turns_after(trouble: ThreadError, failures: int) -> int:
    if isinstance(trouble, WANTS_A_PERSON):
        return AFTER_A_BOT_CHECK
    longest = min(2 ** min(failures - 1, LONGEST_BACKOFF), LONGEST_BACKOFF)
    return random.randint(math.ceil(longest / 2), longest)


def fewest_turns(link: str, every: float) -> int:
    return 1 if is_loopback(link) else math.ceil(SHORTEST_EVERY / every)
