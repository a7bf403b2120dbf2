"""What a post's commands mean: the seat that each names, or the reason that it cannot count."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from assistant.model.commands import Command, Match
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.model.text import listed
from assistant.rules.ballot import Ballot

if TYPE_CHECKING:
    from assistant.rules.state import State

DOUBTS = {
    "plain": "not in bold or a vote tag",
    "broken-quote": "inside a broken quote",
    "hidden": "in tiny or invisible text",
    "two-locations": "names more than one location",
    "unclear-signup": "may be meant as a signup",
    "too-large": "the post is too large to read",
}


class Step(NamedTuple):
    command: Command
    match: Match = Match()
    problem: str = ""
    """Why it is flagged and not counted. Players may see this, so it holds no secret."""


def in_earnest(state: "State", commands: Sequence[Command], votable: Collection[Seat]) -> list[Command]:
    """The commands, less those that are mere talk."""
    return [command for command in commands if command.firm or state.names.match(command.name, votable).seat]


def doubt_about(state: "State", command: Command) -> str:
    if command.doubt is None or (command.doubt == "plain" and state.rules.count_plain_votes):
        return ""
    return DOUBTS[command.doubt]


def resolve(state: "State", voter: Seat, ballot: Ballot, commands: Sequence[Command]) -> list[Step]:
    """One step for each vote and unvote, in order."""
    return [_step(state, ballot, command) for command in in_earnest(state, commands, ballot.voters)]


def _step(state: "State", ballot: Ballot, command: Command) -> Step:
    if command.kind != "vote":
        return Step(command, problem=doubt_about(state, command))
    match = state.names.match(command.name, ballot.voters)
    return Step(command, match, doubt_about(state, command) or problem_with(state, ballot, match))


def problem_with(state: "State", ballot: Ballot, match: Match) -> str:
    target = match.seat
    if target is None:
        return f"could mean {listed((s.name for s in match.candidates), 'or')}" if match.candidates else "names nobody"
    if target is NO_ELIMINATION:
        return "No Elimination is not on offer" if ballot.location else ""
    if target in ballot.voters:
        return ""
    return f"{target.name} is not at the {ballot.location}" if ballot.location else f"{target.name} is dead"
