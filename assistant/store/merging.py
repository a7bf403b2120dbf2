"""A stretch of the thread as the forum shows it now, laid over the same stretch of the record. No I/O."""

from collections import defaultdict
from datetime import datetime

from assistant.forums.stable import stable_text
from assistant.model.post import WITHHELD, Post

MAX_VERSIONS = 500
"""Past this the last version is overwritten: a widget that differs on every fetch must not fill the disk."""


def merged(stored: list[Post], shown: list[Post]) -> list[Post]:
    """Every post of both, in the forum's order. One that is no longer shown stays behind the post that it followed."""
    known, present = {post.id: post for post in stored}, {post.id for post in shown}
    gone_after: defaultdict[str | None, list[Post]] = defaultdict(list)
    before = None
    for post in stored:
        if post.id in present:
            before = post.id
        else:
            gone_after[before].append(post)
    posts = [post._replace(number=max(shown[0].number - 1, 0), deleted=True) for post in gone_after[None]]
    for post in shown:
        posts.append(_seen_again(known[post.id], post) if post.id in known else post)
        posts += [gone._replace(number=post.number, deleted=True) for gone in gone_after.get(post.id, ())]
    return posts


def _seen_again(old: Post, new: Post) -> Post:
    """The author and the time stay as first seen: a renamed account must not take its votes out of the count."""
    edits = old.edits
    html = old.last_html if new.html == WITHHELD else new.html
    if old.deleted:
        # Rulings name versions by number, so the deletion stays one of them.
        edits += ("", html)
    elif not same_text(old.last_html, html):
        edits = (*(edits if len(old.versions) < MAX_VERSIONS else edits[:-1]), html)
    time = _time(old, new)
    between = None if time else old.between or new.between
    return old._replace(number=new.number, time=time, url=new.url, edits=edits, deleted=False, between=between)


def _time(old: Post, new: Post) -> datetime | None:
    """Only its date can be put right later: "Today" is a guess where the forum's zone is unknown."""
    redated = old.time and new.time and not old.time.tzinfo and old.time.timetz() == new.time.timetz()
    return new.time if redated or not old.time else old.time


def same_text(one: str, other: str) -> bool:
    return one == other or stable_text(one) == stable_text(other)
