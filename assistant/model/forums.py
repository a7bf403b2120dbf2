"""The forums that we read, and draft posts for. This is the one list of them."""

from typing import NamedTuple


class Forum(NamedTuple):
    label: str
    """As its makers write it."""
    engine: str
    """The file in `forums/engines/` that reads it."""


FORUMS = {
    "discourse": Forum("Discourse", "discourse"),
    "smf": Forum("SMF", "smf"),
    "xenforo": Forum("XenForo", "xenforo"),
    "vbulletin": Forum("vBulletin", "vbulletin"),
    "phpbb": Forum("phpBB", "phpbb"),
    "mafiascum": Forum("MafiaScum", "phpbb"),
}
"""By the name of their markup. A page or a link that fits two goes to the earlier."""
