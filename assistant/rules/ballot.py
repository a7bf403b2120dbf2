"""The one place where votes are added up, for a standard day and for each minigame alike."""

from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.model.post import Post
from assistant.model.seat import NO_ELIMINATION, Location, Seat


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
    casts: dict[Seat, Cast] = field(default_factory=dict)
    """By voter, in the order in which they were cast."""
    closed: bool = False
    choice: Seat | None = None
    """The majority's choice, or the moderator's. None on a closed ballot: it ended without one."""

    @property
    def threshold(self) -> int:
        return len(self.voters) // 2 + 1

    def threshold_for(self, target: Seat) -> int:
        if target is NO_ELIMINATION and self.no_elimination_at_half:
            return (len(self.voters) + 1) // 2
        return self.threshold

    def wagon(self, target: Seat) -> list[Cast]:
        return [cast for cast in self.casts.values() if cast.target is target]

    def weight_on(self, target: Seat) -> int:
        return sum(cast.voter.weight for cast in self.wagon(target))

    def has_majority(self, target: Seat) -> bool:
        return self.weight_on(target) >= self.threshold_for(target)

    def would_hammer(self, voter: Seat, target: Seat) -> bool:
        """Whether the target has a majority once this voter is on it."""
        others = sum(cast.voter.weight for cast in self.wagon(target) if cast.voter is not voter)
        return voter.weight > 0 and others + voter.weight >= self.threshold_for(target)

    def targets(self) -> list[Seat]:
        """Everyone with a vote on them: most votes first, and among equals whoever got there first."""
        latest = {cast.target: place for place, cast in enumerate(self.casts.values())}
        return sorted(latest, key=lambda target: (-self.weight_on(target), latest[target]))

    def leaders(self) -> list[Seat]:
        """Those with the most votes."""
        weights = {target: self.weight_on(target) for target in self.targets()}
        most = max(weights.values(), default=0)
        return [target for target, weight in weights.items() if weight == most > 0]

    def target_of(self, voter: Seat) -> Seat | None:
        cast = self.casts.get(voter)
        return cast.target if cast else None

    def cast(self, cast: Cast) -> None:
        """A repeated vote keeps its place and its post, and can only clear a doubt."""
        before = self.casts.get(cast.voter)
        if before and before.target is cast.target:
            self.casts[cast.voter] = before if cast.guess else before._replace(guess="")
        else:
            self.withdraw(cast.voter)
            self.casts[cast.voter] = cast

    def withdraw(self, voter: Seat) -> None:
        self.casts.pop(voter, None)
