"""A post by anyone but a moderator: who may act, and what is flagged when they may not."""

from collections.abc import Sequence

from assistant.model.commands import Command
from assistant.model.numbering import thread_of
from assistant.model.post import WITHHELD, Post
from assistant.model.seat import Seat
from assistant.model.text import same_key
from assistant.reading.html.markup import plain_lines
from assistant.rules.day.intent import commands_in, in_earnest
from assistant.rules.mode import Mode
from assistant.rules.state import State

EXCERPT = 200


def read_player(state: State, mode: Mode, post: Post, seat: Seat | None, version: int) -> None:
    """Act on one version of a post: the first seen, unless the moderator has taken a later one."""
    if state.twilight:
        return
    html = post.versions[version] if version else post.html
    commands = commands_in(state, html)
    if post.edits or post.deleted:
        _flag_change(state, post, seat, commands, commands_in(state, post.versions[-1]))
    if seat is not None and seat not in state.living:
        _dead(state, seat, html, in_earnest(state, commands, state.seats))
    elif post.last_html == WITHHELD and seat is not None and state.is_day:
        state.flag("vote", seat, "hidden by the forum before its text was seen; it may hold a vote")
    elif not commands:
        return
    elif seat is not None and state.is_day and _is_outside_the_voting_thread(state, post):
        if meant := in_earnest(state, commands, state.living):
            state.flag("vote", seat, "is not in the voting thread", meant[-1].text)
    elif seat is not None and state.is_day:
        mode.act(state, seat, post, commands)
    else:
        _out_of_turn(state, post, seat, commands)


def could_act(state: State, post: Post, seat: Seat) -> bool:
    """Whether a command in this post could count. Call it before the post is read."""
    if not state.is_day or state.twilight or _is_outside_the_voting_thread(state, post):
        return False
    if state.fortress and state.takes_signups:
        return seat not in state.fortress.signups
    return state.ballot_of(seat) is not None


def _is_outside_the_voting_thread(state: State, post: Post) -> bool:
    if not state.file.threads:
        return False
    voting = state.file.voting_threads
    starts = (state.numbering.first_of(thread) for thread in voting)
    return thread_of(post.number) not in voting and any(first is not None and first <= post.number for first in starts)


def _out_of_turn(state: State, post: Post, seat: Seat | None, commands: Sequence[Command]) -> None:
    votes = [
        command
        for command in in_earnest(state, commands, state.living)
        if command.kind != "unvote" and not is_idle(state, seat, command)
    ]
    if not votes:
        return
    if seat is None:
        state.flag("stranger", post.author, "has no seat in this game", votes[-1].text)
    else:
        reason = f"before Day {state.day + 1} has started; if it has, its start was missed"
        state.flag("early", seat, reason, votes[-1].text)


def _dead(state: State, seat: Seat, html: str, commands: Sequence[Command]) -> None:
    if commands:
        state.flag("conduct", seat, "is out of the game and cannot vote", commands[-1].text)
    elif _may_not_talk(state, seat):
        state.flag("conduct", seat, "is out of the game and may not post", " ".join(plain_lines(html))[:EXCERPT])


def is_idle(state: State, seat: Seat | None, command: Command) -> bool:
    """Whether a command in Guardians would change nothing anyway."""
    if not state.fortress:
        return False
    location = state.fortress.signups.get(seat) if seat else None
    if command.kind == "unvote":
        return location is None
    if command.doubt == "unclear-signup":
        return seat is None or location is not None or not state.is_day
    return command.kind == "signup" and location == command.name


def _may_not_talk(state: State, seat: Seat) -> bool:
    """Whether this post by a dead player is flagged: once a phase after any farewell, and in Guardians always."""
    if state.fortress:
        return seat is not state.fortress.confirmed
    if state.rules.farewell_post and seat not in state.farewells:
        state.farewells.add(seat)
        return False
    is_first = seat not in state.warned
    state.warned.add(seat)
    return is_first


def _flag_change(
    state: State, post: Post, seat: Seat | None, before: Sequence[Command], after: Sequence[Command]
) -> None:
    before, after = in_earnest(state, before, state.living), in_earnest(state, after, state.living)
    if _meaning(state, before) != _meaning(state, after):
        then, now = ("; ".join(command.text for command in each) or "no command" for each in (before, after))
        what = "deleted" if post.deleted else "edited"
        text = f"before: {then} | after: {now}"
        state.flag("edit", seat or post.author, f"{what}; the earlier text counts", text, counted=bool(before))


def _meaning(state: State, commands: Sequence[Command]) -> list[tuple[str, Seat | str, str | None]]:
    """Equal for two wordings of the same commands, so that mending a typo is no change."""

    def named(command: Command) -> Seat | str:
        seat = state.names.match(command.name, state.living).seat if command.kind == "vote" else None
        return seat or ("" if command.kind == "unvote" else same_key(command.name))

    return [(command.kind, named(command), command.doubt) for command in commands]
