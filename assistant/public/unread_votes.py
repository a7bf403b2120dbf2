"""Votes that a player can see in the thread, and that neither count nor are flagged. The tally says why."""

from collections.abc import Iterator
from typing import NamedTuple

from assistant.model.post import Post
from assistant.model.schema.events import Ignore
from assistant.reading.html.tags import CODE, SPOILER, STRUCK
from assistant.reading.voting.commands import read_commands, silenced_votes
from assistant.rules.day.intent import in_earnest
from assistant.rules.state import State
from assistant.rules.timeline import place_events

IGNORED = "the moderator has ruled that this post does not count"
_SILENCED = {SPOILER: "inside a spoiler", CODE: "inside a code block", STRUCK: "struck through"}


class UnreadVote(NamedTuple):
    post: Post
    player: str
    text: str
    reason: str


def unread_votes(state: State, dawn: int) -> Iterator[UnreadVote]:
    """Of the latest day, which began at post `dawn`. They are taken from each post as the forum shows it now."""
    voted = {move.place.post.id for move in state.moves if move.place.post and move.target}
    ignores = [event for event in state.file.events if isinstance(event, Ignore)]
    for seat in state.seats:
        posts = state.posts_by.get(seat, [])
        outcome = state.outcome_of(state.day, state.location_of(seat) if state.day > 1 else None)
        ignored = {placed.place.post.id for placed in place_events(ignores, posts) if placed.place.post}
        for post in posts:
            is_in_time = post.number >= dawn and not (outcome and post.number > outcome.place.number)
            if not is_in_time or post.deleted or post.id in voted:
                continue
            if post.id in ignored:
                commands = in_earnest(state, read_commands(post.last_html, signups=state.takes_signups), state.seats)
                yield from (UnreadVote(post, seat.name, command.text, IGNORED) for command in commands[-1:])
            elif silenced := _silenced(state, post):
                yield UnreadVote(post, seat.name, *silenced)


def _silenced(state: State, post: Post) -> tuple[str, str] | None:
    """The words of a lone vote for a player, and why they do not act. A list of votes is a record, and no vote."""
    if not silenced_votes(post.last_html, SPOILER | CODE | STRUCK) or silenced_votes(post.last_html, 0):
        return None
    for style, reason in _SILENCED.items():
        votes = silenced_votes(post.last_html, style)
        if len(votes) == 1 and state.names.match(votes[0].name, state.seats).seat:
            return votes[0].text, reason
    return None
