"""Links as people paste them, and whether two lead into one topic."""

from contextlib import suppress

from assistant.forums import is_url
from assistant.forums.addresses import openable, without_sessions
from assistant.model.errors import ThreadError
from assistant.model.text import unwrapped


def clean_link(typed: str) -> str:
    """A thread's address, without what was pasted along with it."""
    return without_sessions(openable(unwrapped(typed)))


def is_same_topic(one: str, other: str | None) -> bool:
    """As far as their addresses show."""
    from assistant.forums.engines import ENGINES  # A count of a posts file need not wait for them.

    with suppress(ThreadError):
        if other and is_url(one) and is_url(other):
            links = clean_link(one), clean_link(other)
            first_pages = ({engine.locate(link) for link in links} for engine in ENGINES.values())
            return links[0] == links[1] or any(len(pages) == 1 and None not in pages for pages in first_pages)
    return one == other
