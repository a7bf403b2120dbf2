"""What a moderator's post tells: that a day has begun, or that one of our drafts was pasted."""

import re

from assistant.model.marker import Marker
from assistant.reading.markup import plain_lines


def read_markers(html: str) -> list[Marker]:
    """The markers of the drafts that were pasted into this post."""
    if "mafiamod" not in html:
        return []
    return [marker for line in plain_lines(html, spoilers=True) if (marker := Marker.parse(line))]


def announces_day(html: str, number: int) -> bool:
    pattern = rf"(?i)day {number} begins(?! in)|it is now day {number}\b|^day {number}, vote count"
    return any(re.search(pattern, line) for line in plain_lines(html))
