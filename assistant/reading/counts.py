"""A vote count that a moderator posted, in our layout or a hand-made one."""

import re
from collections.abc import Collection
from typing import NamedTuple

from assistant.model.seat import Seat
from assistant.reading.markup import plain_lines
from assistant.reading.names import Names


class PostedCount(NamedTuple):
    votes: dict[Seat, Seat | None]
    """Each listed voter's target; None for one listed as not voting."""
    label: tuple[int, int] | None = None
    """The day and the count's number in it."""


def read_count(html: str, names: Names, living: Collection[Seat]) -> PostedCount | None:
    votes: dict[Seat, Seat | None] = {}
    for line in plain_lines(html, spoilers=True):
        if row := re.fullmatch(r"(.{1,60}) \(\d+\): (.*)", line):
            target = None if row[1].lower() == "not voting" else names.match(row[1], living).seat
            for typed in row[2].split(","):
                if voter := names.match(typed.split(" (#")[0], living).seat:
                    votes[voter] = target
    return PostedCount(votes) if votes else None
