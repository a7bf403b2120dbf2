"""The players' tally: the public view, with the history, the doubts and the chart that a page adds to it.

Its fields are the tally's JSON and the variables of its templates: see `docs/programs.md`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from assistant.model.post import Post
from assistant.model.seat import Seat
from assistant.render.public import game_view, post_view, signup_view, tally_horizon
from assistant.render.unread_votes import unread_votes
from assistant.render.views import GameView, PostView
from assistant.render.wagons import ChartView, charts
from assistant.rules.day.phases import known_time
from assistant.rules.replay import replay
from assistant.rules.state import State

# Whether a post at night is flagged as early or as a dead player's would tell who has died, so neither is here.
_PUBLIC_FLAGS = ("vote", "signup", "late", "stranger", "edit")


@dataclass(frozen=True)
class DoubtView:
    """A vote or a signup that was not counted, or was counted with a doubt."""

    post: PostView
    player: str
    text: str
    reason: str
    counted: bool


@dataclass(frozen=True)
class MoveView:
    day: int
    post: PostView
    kind: str
    """`vote`, `unvote`, `signup`, or `dropped` by a reset or a death."""
    target: str | None
    placed: bool = False
    """A signup that the player did not post: the moderator's, or the last place."""


@dataclass(frozen=True)
class ActivityView:
    name: str
    posts: int
    posts_today: int
    last_post: PostView | None
    last_seen: datetime | None
    history: list[MoveView]


@dataclass(frozen=True)
class TallyView:
    game: GameView
    awaiting: bool
    """A majority, or the end of the signups, rests on something that the moderator has yet to check."""
    doubts: list[DoubtView]
    activity: list[ActivityView]
    """In the order of `game.players`."""
    charts: list[ChartView]


def public_state(state: State, posts: Sequence[Post], at: int | None = None) -> State:
    """The replay from which a page for players may be built: now or as of a post, and never past an untold dawn."""
    limits = [limit for limit in (at, tally_horizon(state)) if limit is not None]
    if not limits:
        return state
    # A dawn that has been told since may not have been by then, so the shorter replay has a horizon of its own.
    return public_state(replay(state.file, posts, min(limits)), posts)


def tally_view(state: State) -> TallyView:
    """Of a state that `public_state` gave."""
    tally = bare_tally(state)
    view = tally.game
    doubts = _doubts(state, view.days[-1].post.number) if view.days and not view.over else []
    return replace(tally, doubts=doubts, charts=charts(state, view))


def bare_tally(state: State) -> TallyView:
    """Without the doubts and the charts, for which the whole day is read again."""
    view = game_view(state)
    unsure = [news for news in state.news if news.doubts and not news.told]
    if unsure and not view.over:
        # Until the moderator has ruled, nobody is out and night has not fallen.
        spared = {seat.name for news in unsure for seat in news.flips}
        players = [replace(each, alive=True, fate="") if each.name in spared else each for each in view.players]
        view = replace(view, players=players, phase=f"Day {view.day}", deadline=view.deadline if view.is_day else None)
    dawn = view.days[-1].post.number if view.days else None
    return TallyView(
        game=view,
        awaiting=bool(unsure) and not view.over,
        doubts=[],
        activity=[_activity(state, seat, dawn) for seat in state.seats],
        charts=[],
    )


def _doubts(state: State, dawn: int) -> list[DoubtView]:
    flags = state.flags + [flag for flag in state.accepted_flags if not flag.counted]
    flags = [f for f in flags if f.kind in _PUBLIC_FLAGS and f.day == state.day and f.place.number >= dawn]
    flags += [guess for ballot in state.ballots for guess in state.guesses(ballot)]
    # Words that were edited away may have been removed for a reason, so they are not published again.
    doubts = [
        DoubtView(post_view(f.place), f.player, "" if f.kind == "edit" else f.text, f.reason, f.counted) for f in flags
    ]
    doubts += [DoubtView(post_view(v.post), v.player, v.text, v.reason, False) for v in unread_votes(state, dawn)]
    return sorted(doubts, key=lambda doubt: doubt.post.number)


def _activity(state: State, seat: Seat, dawn: int | None) -> ActivityView:
    posts = [post for post in state.posts_by.get(seat, []) if not post.deleted]
    history = []
    if state.fortress and seat in state.fortress.signups:
        signup = signup_view(state, state.fortress, seat)
        unposted = signup.forced or signup.placed
        history.append(MoveView(1, signup.post, "signup", state.fortress.signups[seat], unposted))
    for move in state.moves:
        if move.voter is seat:
            kind = "vote" if move.target else "dropped" if move.dropped else "unvote"
            target = move.target.name if move.target else None
            history.append(MoveView(move.ballot.day, post_view(move.place), kind, target))
    return ActivityView(
        name=seat.name,
        posts=len(posts),
        posts_today=0 if dawn is None else sum(post.number >= dawn for post in posts),
        last_post=post_view(posts[-1]) if posts else None,
        last_seen=known_time(state, posts[-1]) if posts else None,
        history=history,
    )
