"""The players' tally: the public view, with the history, the doubts and the chart that a page adds to it.

Its fields are the tally's JSON and the variables of its templates: see `docs/programs.md`.
"""

from dataclasses import dataclass
from datetime import datetime

from assistant.model.seat import Seat
from assistant.public.game import player_views, post_view, signup_view
from assistant.public.knowledge import Audience, Knowledge
from assistant.public.removed_words import if_still_shown
from assistant.public.unread_votes import unread_votes
from assistant.public.views import GameView, PostView
from assistant.public.wagons import ChartView
from assistant.rules.day.phases import known_time
from assistant.rules.records import Flag
from assistant.rules.state import State

# Whether a post at night is flagged as early or as a dead player's would tell who has died, so neither is here.
PUBLIC_FLAGS = ("vote", "signup", "late", "stranger", "edit")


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


def summary_of(state: State, view: GameView) -> TallyView:
    dawn = view.days[-1].post.number if view.days else None
    return TallyView(
        game=view,
        awaiting=Knowledge(state, Audience.PAGE).is_awaiting_a_ruling,
        doubts=[],
        activity=[_activity(state, seat, dawn) for seat in player_views(state, view)],
        charts=[],
    )


def doubts_of(state: State, view: GameView) -> list[DoubtView]:
    """Those of the latest day."""
    if view.over or not view.days:
        return []
    dawn = view.days[-1].post.number
    flags = state.flags + [flag for flag in state.accepted_flags if not flag.counted]
    flags = [f for f in flags if f.kind in PUBLIC_FLAGS and f.day == state.day and f.place.number >= dawn]
    flags += [guess for ballot in state.ballots for guess in state.guesses(ballot)]
    uncounted = [flag.place.post for flag in flags if not flag.counted]
    flags = [f for f in flags if not (f.kind == "edit" and f.counted and f.place.post in uncounted)]
    doubts = [DoubtView(post_view(f.place), f.player, _words_of(f), f.reason, f.counted) for f in flags]
    doubts += [
        DoubtView(post_view(vote.post), vote.player, if_still_shown(vote.text, vote.post), vote.reason, False)
        for vote in unread_votes(state, dawn)
    ]
    return sorted(doubts, key=lambda doubt: doubt.post.number)


def _words_of(flag: Flag) -> str:
    return "" if flag.kind == "edit" else if_still_shown(flag.text, flag.place.post)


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
