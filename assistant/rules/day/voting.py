"""A living player's votes, onto the ballot."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from assistant.model.commands import Command, Match
from assistant.model.post import Post
from assistant.model.schema.events import Eliminate
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.rules.ballot import Ballot, Cast
from assistant.rules.day import phases, vote_limits
from assistant.rules.day.intent import commands_in, resolve
from assistant.rules.mode import Mode
from assistant.rules.records import Move, Step
from assistant.rules.state import Fix, State

WIDEST_OFFSET = timedelta(hours=14)


def vote(state: State, mode: Mode, voter: Seat, ballot: Ballot, post: Post, commands: Sequence[Command]) -> None:
    steps = _steps(state, voter, ballot, commands)
    if not steps or too_late(state, voter, post, steps[-1].command):
        return
    state.keep_steps(post, steps)
    good = [step for step in steps if not step.problem]
    for place, step in enumerate(steps):
        if step.problem and not _is_flagged_again(state, step, steps[place + 1 :]):
            counted = state.rules.votes_each == 1 and any(not later.problem for later in steps[place:])
            _flag(state, voter, step, step.problem, counted)
    if good:
        _cast(state, mode, voter, ballot, post, good)


def _is_flagged_again(state: State, step: Step, later: list[Step]) -> bool:
    """With one vote a player, only the last of a post's commands that fail in the same way needs a ruling."""
    return state.rules.votes_each == 1 and any(each.problem == step.problem for each in later)


def _steps(state: State, voter: Seat, ballot: Ballot, commands: Sequence[Command]) -> list[Step]:
    if state.rules.votes_each == 1 and not state.rules.locked_votes:
        return resolve(state, voter, ballot, commands)
    steps = resolve(state, voter, ballot, list(vote_limits.one_name_each(state, ballot, commands)))
    return vote_limits.limited(state, voter, ballot, steps)


def _cast(state: State, mode: Mode, voter: Seat, ballot: Ballot, post: Post, steps: list[Step]) -> None:
    (_cast_one if state.rules.votes_each == 1 else _cast_several)(state, mode, voter, ballot, post, steps)


def _cast_one(state: State, mode: Mode, voter: Seat, ballot: Ballot, post: Post, steps: list[Step]) -> None:
    """What stands at a post's end. A post that left its target before it came back loses its place on the wagon."""
    early = next((step for step in steps[:-1] if _hammers(state, voter, ballot, step)), None)
    if early and early.match.seat is not steps[-1].match.seat:
        if state.rules.hammer_can_be_taken_back:
            _flag(state, voter, early, "a hammer that the same post takes back", counted=True)
        else:
            steps = [early]
    last, target = steps[-1], steps[-1].match.seat
    if target is None:
        if ballot.target_of(voter):
            ballot.withdraw(voter)
            state.moves.append(Move(ballot, state.here, voter, None))
            state.record("unvote", player=voter.name)
        return
    had_majority, has_left = ballot.has_majority(target), any(step.match.seat is not target for step in steps)
    ballot.withdraw(voter, keeping=() if has_left else (target,))
    ballot.cast(Cast(voter, target, post, _unchecked(state, post, last)))
    state.moves.append(Move(ballot, state.here, voter, target, guess=last.match.guess))
    state.record("vote", player=voter.name, target=target.name, guess=last.match.guess)
    if _hammers(state, voter, ballot, last):
        _hammer(state, mode, voter, ballot, target, had_majority)


def _unchecked(state: State, post: Post, step: Step) -> str:
    """The words of a guess that the moderator has yet to accept."""
    return step.command.text if step.match.guess and post.id not in state.accepted else ""


def _cast_several(state: State, mode: Mode, voter: Seat, ballot: Ballot, post: Post, steps: list[Step]) -> None:
    """What stands at the end of a post by a player with several votes. The log has one entry for all of it."""
    before = standing = kept = ballot.targets_of(voter)
    votes: dict[Seat, Step] = {}
    for step in steps:
        standing = vote_limits.after(state, standing, step)
        kept = tuple(target for target in kept if target in standing)
        if step.command.kind == "vote" and step.match.seat:
            votes[step.match.seat] = step
            if _hammers(state, voter, ballot, step) and not state.rules.hammer_can_be_taken_back:
                break
    for target, step in list(votes.items()):
        if target not in standing and _hammers(state, voter, ballot, votes.pop(target)):
            _flag(state, voter, step, "a hammer that the same post takes back", counted=True)
    had_majority = {target for target in votes if ballot.has_majority(target)}
    ballot.withdraw(voter, keeping=kept)
    if kept != before and not votes:
        state.moves.append(Move(ballot, state.here, voter, None, others=kept))
        state.record("unvote", player=voter.name, targets=[target.name for target in kept])
    for target, step in votes.items():
        ballot.cast(Cast(voter, target, post, _unchecked(state, post, step)))
        others = tuple(other for other in ballot.targets_of(voter) if other is not target)
        state.moves.append(Move(ballot, state.here, voter, target, guess=step.match.guess, others=others))
    if votes:
        guess, names = any(step.match.guess for step in votes.values()), [target.name for target in standing]
        state.record("vote", player=voter.name, target=list(votes)[-1].name, guess=guess, targets=names)
    hammers = [target for target, step in votes.items() if _hammers(state, voter, ballot, step)]
    for target in hammers[1:]:
        _flag(state, voter, votes[target], f"hammers {hammers[0].name} first, and {target.name} too", counted=True)
    for target in hammers:
        if not ballot.closed:
            _hammer(state, mode, voter, ballot, target, target in had_majority)


def cast_as_ruled(state: State, mode: Mode, voter: Seat, ballot: Ballot, post: Post, target: Seat | None) -> None:
    """A `vote` event, which no lock binds. Of a post with several votes, it settles only those that are in doubt."""
    ruled = Step(Command("vote" if target else "unvote", "", ""), Match(target))
    is_own = target and state.rules.votes_each > 1 and state.roster.held_by(post.author) is voter
    read = _steps(state, voter, ballot, commands_in(state, post.html)) if is_own else []
    steps = [ruled if step.problem or step.match.guess else step for step in read]
    _cast(state, mode, voter, ballot, post, steps if ruled in steps else [ruled])


def _hammers(state: State, voter: Seat, ballot: Ballot, step: Step) -> bool:
    return bool(state.rules.hammer and step.match.seat and ballot.would_hammer(voter, step.match.seat))


def _flag(state: State, voter: Seat, step: Step, reason: str, counted: bool) -> None:
    candidates = (step.match.seat,) if step.match.seat else step.match.candidates
    state.flag("vote", voter, reason, step.command.text, counted=counted, candidates=candidates)


def too_late(state: State, seat: Seat, post: Post, command: Command) -> bool:
    """Flag a command that came after the deadline, or may have."""
    deadline = state.deadline.at
    if deadline is None or state.rules.count_late_votes or not (post.time or post.between):
        return False
    times, why = _times_of(state, post)
    if times[0] > deadline:
        named = state.names.match(command.name, state.living).seat if command.kind == "vote" else None
        state.flag("late", seat, "after the deadline", command.text, candidates=(named,) if named else ())
        return True
    if times[-1] > deadline:
        state.flag("vote", seat, f"may be after the deadline: {why}", command.text, counted=True)
    return False


def _times_of(state: State, post: Post) -> tuple[Sequence[datetime], str]:
    """The earliest and the latest moment at which a post may have been made, and why they differ if they do."""
    if post.time is None:
        return post.between or (), "the forum shows only roughly when it was posted"
    if known := phases.possible_times(state, post):
        return known, f"the clocks changed, so {post.time:%H:%M} can mean two moments"
    anywhere = [post.time.replace(tzinfo=UTC) + offset for offset in (-WIDEST_OFFSET, WIDEST_OFFSET)]
    return anywhere, "the forum shows no time zone, and the game has none set"


def _hammer(state: State, mode: Mode, voter: Seat, ballot: Ballot, target: Seat, had_majority: bool) -> None:
    fix = state.fix_for(ballot.day, ballot.location)
    if fix and choice_of(state, fix) not in (*ballot.voters, NO_ELIMINATION):
        fix = None  # It names a dead player, and will be refused.
    if fix is None or choice_of(state, fix) is target:
        phases.reach_majority(state, mode, ballot, target, ruled=bool(fix and not fix.automatic))
    elif not had_majority:
        state.flag("conduct", voter, f"a majority for {target.name}, overruled by the moderator", counted=True)


def choice_of(state: State, fix: Fix) -> Seat:
    return state.roster[fix.player] if isinstance(fix, Eliminate) else NO_ELIMINATION
