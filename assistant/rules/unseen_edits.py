"""Posts that the forum marks as edited, and whose earlier text we never saw.

Such a post may have held any vote, or an unvote. Where it holds one now, it is flagged for as long as that stands.
Most others are talk with a mended typo, so they are flagged only where one more vote or one less changes the outcome.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from assistant.model.post import Post
from assistant.model.seat import Seat
from assistant.rules.ballot import Ballot
from assistant.rules.day.phases import known_time
from assistant.rules.day.players import could_act
from assistant.rules.day.ties import is_plurality
from assistant.rules.doubts import raise_flag
from assistant.rules.records import Flag, Place
from assistant.rules.state import State

MOST_AT_ONCE = 2
"""How many players are supposed to have edited away a vote for the same target. With no limit, a few mended typos
would put every player within reach of a majority."""

_COUNTED = "was edited before it was first read; the new text counts"
_UNSEEN = "was edited before it was first read, and a command that it held then could change the outcome"


@dataclass(eq=False)
class _Edited:
    post: Post
    seat: Seat
    day: int
    ballot: Ballot | None
    """None during the signups of Guardians."""
    after_win: bool
    command: str = ""
    """The words of the commands in it that counted."""
    may_have_hammered: set[Seat] = field(default_factory=set)
    stands: bool = True
    """No later command of the player's, and no reset, has replaced whatever it held."""


class UnseenEdits:
    """Follows such posts through one replay."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._all: list[_Edited] = []
        self.standing: list[_Edited] = []
        """Those that stand in an open ballot. While there is none, the replay need not call `follow`."""
        self._moves_seen = 0

    @contextmanager
    def reading(self, post: Post, seat: Seat) -> Iterator[None]:
        """Wraps the reading of such a post, since that may end the day in which it was made."""
        state = self._state
        edited = _Edited(post, seat, state.day, state.ballot_of(seat), bool(state.won))
        matters = post.id not in state.accepted and could_act(state, post, seat) and not self._is_late(post)
        yield
        self.follow()
        if not matters:
            return
        edited.command = "; ".join(step.command.text for step in state.steps.get(post.id, ()) if not step.problem)
        self._all.append(edited)
        if edited.ballot and not edited.ballot.closed:
            self.standing.append(edited)
            self._note_hammers_in_reach()

    def follow(self) -> None:
        """Take in the votes that have changed since last time."""
        state = self._state
        moves, self._moves_seen = state.moves[self._moves_seen :], len(state.moves)
        # Where votes are locked, or a player has several, a later one does not undo an earlier one.
        replaces = state.rules.votes_each == 1 and not state.rules.locked_votes
        voters = {move.voter for move in moves if replaces and not move.dropped}
        for edited in self.standing:
            if edited.seat in voters or (edited.ballot and edited.seat not in edited.ballot.voters):
                edited.stands = False
        self.standing = [each for each in self.standing if each.stands and each.ballot and not each.ballot.closed]
        if moves:
            self._note_hammers_in_reach()

    def reset(self) -> None:
        """All votes are dropped, also those that we never saw."""
        for edited in self.standing:
            edited.stands = False
        self.standing = []

    def flag_them(self) -> None:
        """Call it at the end of the replay."""
        state = self._state
        for edited in self._all:
            outcome = state.outcome_of(edited.day, edited.ballot.location if edited.ballot else None)
            outcomes = [outcome] if outcome else []
            if edited.command and edited.stands:
                raise_flag(state, _flag(edited), outcomes)
            elif any(flag.place.post is edited.post and flag.holds for flag in state.flags):
                continue
            elif _may_change_a_majority(edited) or (outcome and not edited.ballot):
                raise_flag(state, _flag(edited), outcomes)
            elif not outcome and self._may_change_the_lead(edited):
                state.flags_at_deadline.append(_flag(edited))

    def _is_late(self, post: Post) -> bool:
        state = self._state
        time, deadline = known_time(state, post), state.deadline.at
        return bool(time and deadline and time > deadline) and not state.rules.count_late_votes

    def _note_hammers_in_reach(self) -> None:
        if not self._state.rules.hammer:
            return
        for ballot in {edited.ballot for edited in self.standing if edited.ballot}:
            for target in ballot.targets():
                on_wagon = {cast.voter for cast in ballot.wagon(target)}
                others = [each for each in self.standing if each.ballot is ballot and each.seat not in on_wagon]
                weights = sorted(ballot.weight_of(seat, truly=True) for seat in {each.seat for each in others})
                reach = ballot.weight_on(target, truly=True) + sum(weights[-MOST_AT_ONCE:])
                if reach >= ballot.threshold_for(target, truly=True):
                    for edited in others:
                        edited.may_have_hammered.add(target)

    def _may_change_the_lead(self, edited: _Edited) -> bool:
        """Whether a vote of this player's for somebody else could change who has the most when the day runs out."""
        ballot = edited.ballot
        if not (ballot and edited.stands and is_plurality(self._state.rules)):
            return False
        weights = sorted((ballot.weight_on(target, truly=True) for target in ballot.targets()), reverse=True)
        first, second = [*weights, 0, 0][:2]
        swing = ballot.weight_of(edited.seat, truly=True)
        if any(target in ballot.leaders() for target in ballot.targets_of(edited.seat)):
            swing *= 2
        return swing > 0 and first - second <= swing


def _may_change_a_majority(edited: _Edited) -> bool:
    """It may have hammered somebody else first, or have taken its author off the wagon that did get a majority."""
    ballot = edited.ballot
    if ballot is None:
        return False
    if edited.may_have_hammered - {ballot.choice}:
        return True
    return edited.stands and ballot.choice in ballot.targets_of(edited.seat)


def _flag(edited: _Edited) -> Flag:
    """Only the flag on a command that counts is of a kind that players see. The others would accuse, or show powers."""
    place, seat = Place(edited.post.number, edited.post), edited.seat
    if edited.command and edited.stands:
        return Flag(place, "vote", seat.name, seat, _COUNTED, edited.command, edited.day, True, (), edited.after_win)
    counted = bool(edited.command)
    return Flag(place, "unseen", seat.name, seat, _UNSEEN, "", edited.day, counted, (), edited.after_win)
