"""The one place where votes are added up, for a standard day and for each minigame alike."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.model.post import Post
from assistant.model.roles import VoteRule
from assistant.model.seat import NO_ELIMINATION, Location, Seat

_PLAIN = VoteRule()


class Cast(NamedTuple):
    """A vote that stands."""

    voter: Seat
    target: Seat
    post: Post
    guess: str = ""
    """The words whose target was guessed, until the moderator accepts the guess."""


@dataclass(eq=False)
class Ballot:
    day: int
    voters: list[Seat]
    location: Location | None = None
    no_elimination_at_half: bool = False
    casts: dict[tuple[Seat, Seat], Cast] = field(default_factory=dict)
    """By voter and target, in the order in which they were cast."""
    changes: list[tuple[Cast, int]] = field(default_factory=list)
    """Each vote as it came (1) and went (-1)."""
    closed: bool = False
    choice: Seat | None = None
    """The majority's choice, or the moderator's. None on a closed ballot: it ended without one."""
    powers: dict[Seat, VoteRule] = field(default_factory=dict)
    """What roles do to votes. It is secret, so only what is asked `truly` heeds it, unless the game shows it."""
    shows_powers: bool = False

    @property
    def threshold(self) -> int:
        return len(self.voters) // 2 + 1

    def _rule(self, seat: Seat, truly: bool) -> VoteRule:
        return self.powers.get(seat, _PLAIN) if truly or self.shows_powers else _PLAIN

    def threshold_for(self, target: Seat, *, truly: bool = False) -> int:
        if target is NO_ELIMINATION and self.no_elimination_at_half:
            return (len(self.voters) + 1) // 2
        return max(min(self.threshold + self._rule(target, truly).extra_needed, len(self.voters)), 1)

    def wagon(self, target: Seat) -> list[Cast]:
        return [cast for cast in self.casts.values() if cast.target is target]

    def weight_of(self, voter: Seat, *, truly: bool = False) -> int:
        """A player's `votes` key wins over their role."""
        return self._rule(voter, truly).weight if voter.weight == 1 else voter.weight

    def weight_on(self, target: Seat, *, truly: bool = False) -> int:
        return sum(self.weight_of(cast.voter, truly=truly) for cast in self.wagon(target))

    def has_majority(self, target: Seat) -> bool:
        return self.weight_on(target, truly=True) >= self.threshold_for(target, truly=True)

    def would_hammer(self, voter: Seat, target: Seat) -> bool:
        """Whether the target has a majority once this voter is on it."""
        voters = {voter, *(cast.voter for cast in self.wagon(target))}
        weight = sum(self.weight_of(each, truly=True) for each in voters)
        return voter.weight > 0 and weight >= self.threshold_for(target, truly=True)

    def targets(self) -> list[Seat]:
        """Everyone with a vote on them: most votes first, and among equals whoever got there first."""
        latest = {cast.target: place for place, cast in enumerate(self.casts.values())}
        return sorted(latest, key=lambda target: (-self.weight_on(target), latest[target]))

    def leaders(self, *, truly: bool = True) -> list[Seat]:
        """Those with the most votes."""
        weights = {target: self.weight_on(target, truly=truly) for target in self.targets()}
        most = max(weights.values(), default=0)
        return [target for target, weight in weights.items() if weight == most > 0]

    def reached_at(self, target: Seat, *, truly: bool) -> int:
        """The place in `changes` since which the target has never had fewer votes than now."""
        present, weight, reached = self.weight_on(target, truly=truly), 0, 0
        for place, (cast, sign) in enumerate(self.changes):
            if cast.target is target:
                reached = place if weight < present else reached
                weight += sign * self.weight_of(cast.voter, truly=truly)
        return reached

    def targets_of(self, voter: Seat) -> tuple[Seat, ...]:
        """Oldest first."""
        return tuple(target for each, target in self.casts if each is voter)

    def target_of(self, voter: Seat) -> Seat | None:
        """Of their latest vote."""
        return next(reversed(self.targets_of(voter)), None)

    def cast(self, cast: Cast) -> None:
        """A repeated vote keeps its place and its post, and can only clear a doubt."""
        key = cast.voter, cast.target
        if before := self.casts.get(key):
            self.casts[key] = before if cast.guess else before._replace(guess="")
        else:
            self.casts[key] = cast
            self.changes.append((cast, 1))

    def withdraw(self, voter: Seat, keeping: Collection[Seat] = ()) -> None:
        for target in self.targets_of(voter):
            if target not in keeping:
                self.changes.append((self.casts.pop((voter, target)), -1))
