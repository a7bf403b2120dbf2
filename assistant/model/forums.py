"""The forums that we read, and draft posts for. This is the one list of them."""

from typing import NamedTuple


class Forum(NamedTuple):
    label: str
    """As its makers write it."""
    engine: str
    """The file in `forums/engines/` that reads it."""


FORUMS = {
    "mafiascum": Forum("MafiaScum", "phpbb"),
    "phpbb": Forum("phpBB", "phpbb"),
    "vbulletin": Forum("vBulletin", "vbulletin"),
    "xenforo": Forum("XenForo", "xenforo"),
    "smf": Forum("SMF", "smf"),
    "discourse": Forum("Discourse", "discourse"),
}
"""By the name of their markup, in the order of menus. A page or a link that fits two goes to the later."""
