"""The replacements that the moderators announce."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from assistant.infer.findings import NEVER, quoting
from assistant.infer.posts.moderator_posts import ModeratorPost
from assistant.infer.roster.lists import names_in
from assistant.infer.roster.people import People
from assistant.model.post import Post
from assistant.model.seat import Seat


class Handover(NamedTuple):
    old: Seat
    new: Seat
    post: Post
    """From which it holds."""
    told: ModeratorPost | None
    why: str


def told_handovers(people: People) -> list[Handover]:
    """Each once, in the thread's order."""
    found: list[Handover] = []
    opening = next((post.number for post in people.activity.posts if not people.is_moderator(post.author)), 0)
    # The opening posts are edited as the game goes on: they tell who replaced whom, but not when.
    for notice in sorted(people.notices, key=lambda notice: notice.number < opening):
        for said in notice.said:
            old, new = said.who, said.by
            if said.kind != "replace" or not old or not isinstance(new, Seat):
                continue
            is_edit = notice.number < opening and not said.sure
            is_repeat = any(each.new is new and (is_edit or each.old is old) for each in found)
            post = _takes_effect(people, old, new, None if is_edit else notice.post)
            if post and (said.sure or not (is_repeat or _stays_on(people, old, new, post))):
                found.append(Handover(old, new, post, notice, quoting(notice.post, said.text)))
    return sorted([*found, *_in_our_list(people, found)], key=lambda each: each.post.number)


def _in_our_list(people: People, told: list[Handover]) -> Iterator[Handover]:
    """Our opening post, drafted again, has "(replacing ...)" also where no replacement was posted."""
    if not people.list:
        return
    for entry in people.list.entries:
        names = [*names_in(entry.former, people.names), entry.name] if entry.former else []
        for old, new in pairwise(people.person(name, exactly=True) for name in names):
            if not any(each.new is new for each in told):
                post = people.arrival(new) or people.activity.posts[-1]
                yield Handover(old, new, post, None, quoting(people.list.post, f"replacing {old.name}"))


def _takes_effect(people: People, old: Seat, new: Seat, told: Post | None) -> Post | None:
    """At the announcement, or at the newcomer's first sign of life if they were quicker."""
    if told is None:
        return people.arrival(new)
    last = max((post.number for post in people.posts_of(old) if post.number < told.number), default=-1)
    beside = any(old in count.votes for count in people.counts_with(new) if count.number < told.number)
    if beside or any(post.number <= last for post in people.votes_of(new)):  # They have played before.
        return told
    signs = [*people.posts_of(new), *(count.post for count in people.counts_with(new))]
    return min([told, *(post for post in signs if post.number > last)], key=lambda post: post.number)


def _stays_on(people: People, old: Seat, new: Seat, since: Post) -> bool:
    """Whether the counts go on with the old holder: beside the newcomer, or with no newcomer ever seen."""
    later = [count for count in people.counts_with(old) if count.number > since.number]
    if people.arrival(new) is None:
        return bool(later) and any(post.number > since.number for post in people.posts_of(old))
    return sum(new in count.votes for count in later) > 2


def first_holders(players: list[Seat], told: list[Handover], number: int = NEVER) -> list[Seat]:
    """Those who first held the seats that these people hold at a post."""
    for handover in reversed(told):
        if handover.post.number <= number:
            players = [handover.old if person is handover.new else person for person in players]
    return list(dict.fromkeys(players))
