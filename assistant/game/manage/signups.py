"""Who is to play: from a signup thread."""

from collections.abc import Sequence

from assistant.model.errors import InputError
from assistant.model.post import Thread
from assistant.model.text import counted, listed, same_key
from assistant.reading.lists.names import Signups as Signups
from assistant.reading.talk import read_join


def read_signups(thread: Thread, moderators: Sequence[str], seats: int | None) -> Signups:
    """Those who are in, in the order in which they joined. Latecomers and those who offer it are replacements."""
    joined: dict[str, str] = {}
    reserves: dict[str, str] = {}
    hosts = {same_key(name) for name in moderators}
    for post in thread.posts:
        key = same_key(post.author)
        word = None if key in hosts else read_join(post.last_html)
        for way, those in (("in", joined), ("reserve", reserves)):
            if word == way:
                those.setdefault(key, post.author)
            elif word:
                those.pop(key, None)
    names, offered = list(joined.values()), list(reserves.values())
    if len(names) < (seats or 0):
        raise InputError(_too_few(names, offered, seats or 0))
    return Signups(names, offered) if seats is None else Signups(names[:seats], names[seats:] + offered)


def _too_few(names: list[str], offered: list[str], seats: int) -> str:
    aside = f" Only offering to replace: {listed(offered)}." if offered else ""
    return (
        f"Too few have signed up: {len(names)} for {counted(seats, 'seat')}. In so far: {listed(names)}.{aside} "
        f"Wait for {seats - len(names)} more, or give the players as a list."
    )
