"""Where each event falls among the posts."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from assistant.model.numbering import Numbering
from assistant.model.post import Post
from assistant.model.schema.events import Event, PostEvent
from assistant.rules.records import Place


class Placed(NamedTuple):
    before: int
    """The index of the post that it applies before."""
    place: Place
    position: int
    """Its place among the file's events, from 1."""
    event: PostEvent


def place_events(events: Sequence[Event], posts: Sequence[Post]) -> list[Placed]:
    """The events that name a post, in the order in which they apply."""
    dated = [(position, event) for position, event in enumerate(events, 1) if isinstance(event, PostEvent)]
    uses_ids = any(event.post_id or event.after_id for _, event in dated)
    indexes = {post.id: index for index, post in enumerate(posts)} if uses_ids else {}
    numbering = Numbering(posts)
    placed = [Placed(*_locate(event, posts, indexes, numbering), position, event) for position, event in dated]
    # A pinned outcome comes first at its post: it was reached before whatever else the moderator did there.
    return sorted(placed, key=lambda each: (each.before, each.place.number, not each.event.automatic))


def _locate(
    event: PostEvent, posts: Sequence[Post], indexes: dict[str, int], numbering: Numbering
) -> tuple[int, Place]:
    if event.post_id in indexes:
        index = indexes[event.post_id]
        return index, Place(posts[index].number, posts[index])
    if event.after_id in indexes:
        index = indexes[event.after_id] + 1
        if index < len(posts):
            return index, Place(posts[index].number, posts[index])
        return index, Place(posts[-1].number + 1)
    number = numbering.at(event.post, event.thread)
    index = bisect_left(posts, number, key=lambda post: post.number)
    # With an id that is gone, the post under that number is another one, and must not be ruled on in its stead.
    found = index < len(posts) and str(posts[index].number) == str(number) and event.post_id is None
    return index, Place(number, posts[index] if found else None)
