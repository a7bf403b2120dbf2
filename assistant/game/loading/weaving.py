"""A game's several threads as one: every post in the order of writing, with its own link. No I/O."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import cmp_to_key
from typing import NamedTuple

from assistant.model.numbering import ThreadNumber, as_shown, thread_of
from assistant.model.post import Post, Thread, is_later
from assistant.model.schema.gamefile import GameFile

NO_ORDER = (
    "Some posts have no time, or the same time as a post in another thread. Those of the earlier thread are read "
    "first, and no outcome of their day is drafted until you say so."
)


class _Strand(NamedTuple):
    thread: int
    post: Post
    by: Post
    """The earliest of it and the posts after it in its thread. A post that was copied in has a newer id than those."""


def woven(file: GameFile, threads: Sequence[Thread]) -> Thread:
    """`threads` are the game's first and then those of `file.threads`."""
    if len(threads) == 1:
        return threads[0]
    unordered: set[str] = set()

    def compare(one: _Strand, other: _Strand) -> int:
        later = is_later(one.by, other.by)
        if later is None:
            unordered.update((one.post.id, other.post.id))
        return one.thread - other.thread if later is None else 1 if later else -1

    lists = _each_post_once([thread.posts for thread in threads], file.thread_numbers)
    strands = heapq.merge(*map(_strands, file.thread_numbers, lists), key=cmp_to_key(compare))
    posts = list(_numbered(strands, min((each[0].number for each in lists[:1] if each), default=0)))
    doubts = [NO_ORDER] if unordered else []
    posts = [post.with_gap("order") if post.id in unordered else post for post in posts]
    for_talk = [
        threads[0],
        *(thread for thread, table in zip(threads[1:], file.threads, strict=True) if not table.voting),
    ]
    for_votes = [thread for thread, table in zip(threads[1:], file.threads, strict=True) if table.voting]
    return Thread(
        posts,
        threads[0].title,
        threads[0].engine,
        for_talk[-1].url,
        min((thread.read_at for thread in threads if thread.read_at), default=None),
        tuple(dict.fromkeys([*(warning for thread in threads for warning in thread.warnings), *doubts])),
        saved_at=(for_votes or for_talk)[-1].saved_at,
    )


def _each_post_once(lists: list[list[Post]], numbers: list[int]) -> list[list[Post]]:
    """A post that staff have moved is one post, in the thread that shows it, and counts as first seen.

    Ids that no forum vouches for may repeat from file to file, so those of a later thread get its number.
    """
    kept: dict[str, tuple[int, Post]] = {}
    ordered: list[list[str]] = [[] for _ in lists]
    for index, posts in enumerate(lists):
        for post in posts:
            key, prefix = post.id, f"{numbers[index]}-"
            is_another = key in kept and kept[key][1].author != post.author
            if index and (is_another or not post.url) and not key.startswith(prefix):
                post = post._replace(id=prefix + key)
            ordered[index].append(post.id)
            kept[post.id] = _moved(kept[post.id], (index, post)) if post.id in kept else (index, post)
    return [[kept[key][1] for key in keys if kept[key][0] == index] for index, keys in enumerate(ordered)]


def _moved(one: tuple[int, Post], other: tuple[int, Post]) -> tuple[int, Post]:
    if one[1].deleted == other[1].deleted:
        return one
    (_, old), (index, new) = (one, other) if one[1].deleted else (other, one)
    later = new.edits if new.html == old.last_html else (new.html, *new.edits)
    return index, new._replace(html=old.html, edits=(*old.edits, *later), edited=old.edited)


def _strands(thread: int, posts: list[Post]) -> list[_Strand]:
    strands: list[_Strand] = []
    for post in reversed(posts):
        strands.append(_Strand(thread, post, strands[-1].by if strands and is_later(post, strands[-1].by) else post))
    return strands[::-1]


def _numbered(strands: Iterable[_Strand], first: int) -> Iterator[Post]:
    """As in one thread, a deleted post has the place of the last shown post before it."""
    place = first - 1
    for thread, post, _ in strands:
        place += not post.deleted
        yield post._replace(number=ThreadNumber(max(place, 0), thread, post.number))


def unwoven(posts: Sequence[Post], numbers: list[int]) -> list[list[Post]]:
    """Each thread's posts, with the forum's numbers."""
    lists: dict[int, list[Post]] = {number: [] for number in numbers}
    for post in posts:
        own_gaps = tuple(gap for gap in post.gaps if gap.kind != "order")
        lists[thread_of(post.number)].append(post._replace(number=as_shown(post.number), gaps=own_gaps))
    return list(lists.values())
