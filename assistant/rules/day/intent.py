"""What a post's commands mean: the seat that each names, or the reason that it cannot count."""

from collections.abc import Collection, Sequence

from assistant.model.commands import Command, Match
from assistant.model.schema.vote_style import in_words
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.model.text import listed, same_key
from assistant.reading.html.markup import has_vote_tag
from assistant.reading.seats.names import NEAR, WHOLE, Names
from assistant.reading.seats.nicknames import calls_self, two_names
from assistant.reading.seats.spelling import key_of
from assistant.reading.voting.commands import read_commands
from assistant.reading.voting.cues import is_declaration
from assistant.rules.ballot import Ballot
from assistant.rules.records import Step
from assistant.rules.state import State

DOUBTS = {
    "plain": "not in bold or a vote tag",
    "broken-quote": "inside a broken quote",
    "hidden": "in tiny or invisible text",
    "unclear-vote": "may be meant as a vote",
    "second-name": "may be meant for a second player too",
    "two-locations": "names more than one location",
    "unclear-signup": "may be meant as a signup",
    "too-large": "the post is too large to read",
}

_MAY_NOT_MATTER = ("plain", "other-style", "broken-quote", "unclear-vote")
_OF_STYLE = ("plain", "other-style")
_SELF = frozenset(["me", "myself", "self"])
NICKNAME_POSTS = 200
"""How many of each player's latest posts are searched for a name that they gave themselves."""


def commands_in(state: State, html: str) -> tuple[Command, ...]:
    """A post's commands, as this game reads them now."""
    rules = state.rules
    return read_commands(html, signups=state.takes_signups, style=rules.vote_style, several=rules.votes_each > 1)


def in_earnest(
    state: State, commands: Sequence[Command], votable: Collection[Seat], writer: Seat | None = None
) -> list[Command]:
    """The commands, less those that are mere talk."""
    return [command for command in commands if command.firm or _is_meant(state, command, votable, writer)]


def _is_meant(state: State, command: Command, votable: Collection[Seat], writer: Seat | None) -> bool:
    if command.quoted and command.text in state.command_texts:
        return False
    if command.subject and not (writer and state.names.match(command.subject, votable, loosely=False).seat is writer):
        return False
    match = state.names.match(command.name, votable, loosely=False)
    if match.seat or match.candidates:
        return True
    is_one_word = command.style != "prose" and not command.quoted and len(command.name.split()) == 1
    return is_one_word and state.names.match(command.name, votable).how == NEAR


def doubt_about(state: State, command: Command) -> str:
    if command.doubt is None or (command.doubt == "plain" and state.rules.count_plain_votes):
        return ""
    if state.rules.vote_style and command.kind != "signup" and (command.ways or command.doubt in _OF_STYLE):
        return f"not written {in_words(state.rules.vote_style)}"
    return DOUBTS[command.doubt]


def resolve(state: State, voter: Seat, ballot: Ballot, commands: Sequence[Command]) -> list[Step]:
    """One step for each vote and unvote, in order."""
    if any(map(_may_be_advice, commands)) and _votes_by_tag(state, voter):
        commands = [command for command in commands if not _may_be_advice(command)]
    commands = _without_names_said_twice(state, ballot, in_earnest(state, commands, ballot.voters, voter))
    steps = [_step(state, voter, ballot, command) for command in commands]
    steps = _that_matter(steps, ballot.target_of(voter), replacing=state.rules.votes_each == 1)
    if steps and not steps[-1].problem and (remark := _remark(state, voter, ballot, steps)):
        state.flag("vote", voter, remark, steps[-1].command.text, counted=True)
    _learn(state, voter, ballot, steps)
    return steps


def _may_be_advice(command: Command) -> bool:
    return command.style == "prose" and not is_declaration(command.text)


def _without_names_said_twice(state: State, ballot: Ballot, commands: list[Command]) -> list[Command]:
    """Less each second name that means a player whom another command of the post names."""
    if not any(command.doubt == "second-name" for command in commands):
        return commands
    seats = {command: state.names.match(command.name, ballot.voters).seat for command in commands}
    named = {seat for command, seat in seats.items() if seat and command.doubt != "second-name"}
    return [command for command in commands if command.doubt != "second-name" or seats[command] not in named]


def _votes_by_tag(state: State, voter: Seat) -> bool:
    """From one who uses the forum's vote tag, a bare sentence such as "Vote Pike." is advice to the others."""
    return any(has_vote_tag(post.html) for post in reversed(state.posts_by[voter][-NICKNAME_POSTS:]))


def _that_matter(steps: list[Step], standing: Seat | None, replacing: bool) -> list[Step]:
    """Less the doubts that change nothing whichever way they are ruled: "I am voting Pike", from one who is."""
    clear = [place for place, step in enumerate(steps) if step.command.kind == "vote" and not step.problem]
    kept: list[Step] = []
    for place, step in enumerate(steps):
        command, target = step.command, step.match.seat
        if step.problem and command.doubt in _MAY_NOT_MATTER:
            is_unvote = command.kind == "unvote"
            is_loose = bool(kept) or command.style == "prose" or not command.firm
            repeats = target is standing and (is_loose if is_unvote else bool(target) and command.doubt != "plain")
            is_replaced = replacing and bool(clear) and place < clear[-1]
            if repeats or (is_replaced and (command.style or is_unvote or target is steps[clear[-1]].match.seat)):
                continue
        if kept and step.problem and step.problem == kept[-1].problem and _gives_way(kept[-1].command):
            kept.pop()
        kept.append(step)
        standing = target
    return kept


def _gives_way(command: Command) -> bool:
    """Whether the same doubt about the post's next command stands for this one too: "Unvote, vote Pike" is one."""
    return command.kind == "unvote" or (command.doubt == "unclear-vote" and not command.firm)


def _remark(state: State, voter: Seat, ballot: Ballot, steps: list[Step]) -> str:
    """Why the post's last command is flagged although it counts: moderators rule on these both ways."""
    command = steps[-1].command
    standing = ballot.target_of(voter)
    if command.miswritten and (standing or command.kind == "vote"):
        return "its closing tag is mistyped"
    if command.kind == "unvote" and command.name and standing and len(steps) == state.rules.votes_each == 1:
        named = state.names.match(command.name, [standing], loosely=False).seat
        if named and named is not standing:
            return f"unvotes {named.name}, but the vote was on {standing.name}"
    return ""


def _step(state: State, voter: Seat, ballot: Ballot, command: Command) -> Step:
    if command.kind != "vote":
        return Step(command, problem=doubt_about(state, command))
    match = _meant(state, voter, ballot, command.name)
    problem = doubt_about(state, command) or problem_with(ballot, match)
    is_own_guess = match.seat is voter and match.guess and match.how != WHOLE
    if not problem and is_own_guess and not state.names.nearly_spells(command.name, voter):
        problem = "names nobody clearly, and the nearest name is the voter's own"
    return Step(command, match, problem)


def _meant(state: State, voter: Seat, ballot: Ballot, typed: str) -> Match:
    """The matcher's answer, helped by what it cannot know: who is voting, and what the thread has shown."""
    if len(typed) < 9 and key_of(typed) in _SELF and not state.names.whole(typed):
        return Match(voter, how="a word for oneself")
    match = state.names.match(typed, ballot.voters)
    if match.seat or match.how == "two names":
        return match
    if not match.candidates:
        fits, how = _calling_themselves(state, ballot, typed), "a name that they gave themselves"
    else:
        fits = [seat for seat in match.candidates if _fits_poster(state, seat, typed)]
        if match.guess and len(fits) > 1:
            fits = [seat for seat in fits if seat is not voter]
        how = f"{match.how}, of the account that now posts for the seat" if voter not in match.candidates else match.how
    return Match(fits[0], how=how, guess=True) if len(fits) == 1 else match


def _fits_poster(state: State, seat: Seat, typed: str) -> bool:
    """False where a seat fits only by the name of an account that is not the one now playing it."""
    posts = state.posts_by[seat]
    playing = Seat(posts[-1].author if posts and seat.accounts else seat.name, aliases=[*seat.aliases, *seat.former])
    return Names([playing]).match(typed, [playing]).seat is playing


def _calling_themselves(state: State, ballot: Ballot, typed: str) -> list[Seat]:
    nickname = typed.strip(" .!")
    if not 2 < len(nickname) <= 20:
        return []
    return [
        seat
        for seat in ballot.voters
        if any(calls_self(post.html, nickname) for post in state.posts_by[seat][-NICKNAME_POSTS:])
    ]


def _learn(state: State, voter: Seat, ballot: Ballot, steps: list[Step]) -> None:
    """Keep the nicknames that this post ties to a seat: "Vote: Fish (Pike)", or "Unvote: Fish" from one on Pike."""
    standing = ballot.target_of(voter) if state.rules.votes_each == 1 else None
    for command, match, problem in steps:
        if command.kind == "unvote" and standing and standing is not NO_ELIMINATION and ":" in command.text:
            if command.name and not _was_voted(state, command.name) and not state.names.match(command.name, ()).seat:
                state.names.learn(command.name, standing)
        elif match.seat and not problem and (pair := two_names(command.name)):
            nickname, name = pair
            if match.seat in state.names.whole(name):
                state.names.learn(nickname, match.seat)
        standing = None


def _was_voted(state: State, typed: str) -> bool:
    """After a vote for "Fish" that did not count, "Unvote: Fish" says nothing about the vote that stands."""
    return key_of(typed) in state.failed_names


def problem_with(ballot: Ballot, match: Match) -> str:
    target = match.seat
    if target is None:
        names = sorted((seat.name for seat in match.candidates), key=same_key)  # Players see this.
        return f"could mean {listed(names, 'or')}" if names else "names nobody"
    if target is NO_ELIMINATION:
        return "No Elimination is not on offer" if ballot.location else ""
    if target in ballot.voters:
        return ""
    return f"{target.name} is not at the {ballot.location}" if ballot.location else f"{target.name} is dead"
