"""The wagons through each day: the count after every change, and the chart drawn from that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from assistant.model.post import Post
from assistant.model.seat import LOCATIONS
from assistant.public.game import post_view
from assistant.public.views import GameView, PostView
from assistant.rules.ballot import Ballot, Cast
from assistant.rules.fortress import Fortress
from assistant.rules.records import Move
from assistant.rules.state import State


@dataclass(frozen=True)
class LaneView:
    """One wagon through one day."""

    target: str
    side: str | None
    """Only once the game is over."""
    peak: int
    steps: list[tuple[int, int]]
    """Each post at which its size changed, and its votes from there on."""


@dataclass(frozen=True)
class ChartView:
    day: int
    location: str | None
    first_post: int
    last_post: int
    threshold: int | None
    lanes: list[LaneView]


@dataclass(frozen=True)
class StandingView:
    target: str
    votes: int
    voters: list[str]


@dataclass(frozen=True)
class StepView:
    """One change, and the count after it."""

    day: int
    heading: str
    """Which count it belongs to: `Day 2, the Gate`."""
    post: PostView
    words: str
    standing: list[StandingView]


def _recounted(state: State) -> Iterator[tuple[Move, Ballot]]:
    """Each move, with its ballot as it stood just afterwards."""
    copies: dict[Ballot, Ballot] = {}
    for move in state.moves:
        ballot = copies.setdefault(move.ballot, replace(move.ballot, voters=[], casts={}, changes=[]))
        ballot.withdraw(move.voter, keeping=move.standing)
        if move.target:
            ballot.cast(Cast(move.voter, move.target, move.place.post or Post(move.place.number, "", "", None, "")))
        yield move, ballot


def charts(state: State, view: GameView) -> list[ChartView]:
    """One for each day or minigame in which anybody voted."""
    steps: dict[Ballot, dict[str, list[tuple[int, int]]]] = {}
    for move, ballot in _recounted(state):
        lanes = steps.setdefault(move.ballot, {})
        sizes = {target.name: ballot.weight_on(target) for target in ballot.targets()}
        for name, size in (dict.fromkeys(lanes, 0) | sizes).items():
            lane = lanes.setdefault(name, [])
            if not lane or lane[-1][1] != size:
                lane.append((move.place.number, size))
    order = sorted(steps, key=lambda ballot: (ballot.day, LOCATIONS.index(ballot.location or "Gate")))
    return [_chart(state, view, ballot, steps[ballot]) for ballot in order]


def _chart(state: State, view: GameView, ballot: Ballot, steps: dict[str, list[tuple[int, int]]]) -> ChartView:
    sides = {player.name: player.side for player in view.players if view.over}
    lanes = [LaneView(name, sides.get(name), max(size for _, size in lane), lane) for name, lane in steps.items()]
    outcome = state.outcome_of(ballot.day, ballot.location)
    end = outcome.place.number if outcome else view.as_of.number if view.as_of else 0
    return ChartView(
        day=ballot.day,
        location=ballot.location,
        first_post=next(day.post.number for day in view.days if day.number == ballot.day),
        last_post=max(end, *(lane.steps[-1][0] for lane in lanes)),
        threshold=ballot.threshold if state.rules.hammer else None,
        lanes=sorted(lanes, key=lambda lane: (-lane.steps[-1][1], -lane.peak)),
    )


def outline(chart: ChartView, lane: LaneView) -> str:
    """A lane as an SVG path in a box of 1000 by 100, whose top is a majority."""
    top = chart.threshold or max(1, *(each.peak for each in chart.lanes))
    width = chart.last_post + 1 - chart.first_post
    corners = [((post - chart.first_post) * 990 // width, max(100 - size * 100 // top, 0)) for post, size in lane.steps]
    return "M0 100" + "".join(f"H{x}V{y}" for x, y in corners) + "H1000V100Z"


def every_step(state: State) -> list[StepView]:
    """What a site with no server behind it shows for "as of any post"."""
    steps = list(_signups(state.fortress)) if state.fortress else []
    for move, ballot in _recounted(state):
        did = f" votes {move.target.name}" if move.target else "'s vote is dropped" if move.dropped else " unvotes"
        standing = [
            StandingView(target.name, ballot.weight_on(target), [cast.voter.name for cast in ballot.wagon(target)])
            for target in ballot.targets()
        ]
        heading = f"Day {ballot.day}" + (f", the {move.ballot.location}" if move.ballot.location else "")
        steps.append(StepView(ballot.day, heading, post_view(move.place), move.voter.name + did, standing))
    return steps


def _signups(fortress: Fortress) -> Iterator[StepView]:
    placed: dict[str, list[str]] = {location: [] for location in LOCATIONS}
    for seat, location in fortress.signups.items():
        placed[location].append(seat.name)
        standing = [StandingView(where, len(names), list(names)) for where, names in placed.items() if names]
        yield StepView(1, "Day 1", post_view(fortress.signed_at[seat]), f"{seat.name} guards the {location}", standing)
