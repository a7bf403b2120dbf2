"""The state as the thread may see it. A secret gets in only where `knowledge.py` says that it is none."""

import re
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import quote

from assistant.model.plumbing.remembering import remembered
from assistant.model.post import Post
from assistant.model.seat import LOCATIONS, NO_ELIMINATION, Seat
from assistant.public.knowledge import Audience, Knowledge
from assistant.public.views import (
    AwayView,
    BallotView,
    DayView,
    DeadlineView,
    GameView,
    LocationView,
    PlayerView,
    PostView,
    VoteView,
    WagonView,
)
from assistant.rules.ballot import Ballot
from assistant.rules.day.prods import next_absence
from assistant.rules.day.ties import choices_at_deadline, is_plurality
from assistant.rules.fortress import CAPACITY, Fortress, standing_at
from assistant.rules.records import News, Place
from assistant.rules.state import State

_FATES = {
    "elimination": "eliminated on Day {day}",
    "death": "died on Day {day}",
    "dawn": "died in Night {night}",
    "minigame": "played at the {location}",
    "award": "played at the {location}",
}


def game_view(state: State, telling: Collection[News] = (), audience: Audience = Audience.DRAFT) -> GameView:
    """`telling` is the news that the draft being written is about to make public."""
    return _game_view(state, frozenset(telling), audience)


@remembered
def _game_view(state: State, telling: frozenset[News], audience: Audience) -> GameView:
    known = Knowledge(state, audience, telling)
    won = known.end
    players = {seat: _player(state, seat, known) for seat in state.roster.in_public_order(state.seats)}
    signups = state.fortress if state.takes_signups else None
    playing = [] if won else [seat for seat, player in players.items() if player.alive]
    view = GameView(
        title=state.file.title,
        setup=state.file.setup,
        moderators=list(state.file.moderators),
        phase="Game over" if won else state.phase,
        day=state.day,
        is_day=state.is_day and not won,
        as_of=post_view(state.last_post) if state.last_post else None,
        players=list(players.values()),
        ballots=[_ballot(state, ballot, known.told, players) for ballot in state.ballots],
        locations=_locations(state, signups) if signups else [],
        unplaced=[seat.name for seat in players if seat not in signups.signups] if signups else [],
        days=[DayView(n.day, post_view(n.place)) for n in state.day_starts],
        deadline=None if won else deadline_view(state),
        note=state.note,
        over=won is not None,
        winner=won.side if won else None,
        away=away_views(state, playing, state.last_post.time if state.last_post else None),  # A view has no clock.
        being_replaced=[seat.name for seat in playing if seat in state.sought],
    )
    if audience is Audience.PAGE and known.is_awaiting_a_ruling:  # Until the moderator has ruled, night has not fallen.
        return replace(view, phase=f"Day {view.day}", deadline=view.deadline if view.is_day else None)
    return view


def player_views(state: State, view: GameView) -> dict[Seat, PlayerView]:
    """Which seat each of the view's players has."""
    return dict(zip(state.roster.in_public_order(state.seats), view.players, strict=True))


def post_view(where: Post | Place) -> PostView:
    post = where if isinstance(where, Post) else where.post
    if post is None or post.deleted:
        return PostView(where.number)
    return PostView(post.number, post.id if re.fullmatch(r"[0-9]+", post.id) else None, safe_url(post.url))


def safe_url(url: str | None) -> str | None:
    """A web address that can close no tag and no link; None for anything else."""
    return quote(url, safe="%/:?&=;#,+@!$~") if url and url.lower().startswith(("http://", "https://")) else None


def moment_text(at: datetime) -> str:
    return f"{at:%A} {at.day} {at:%B %Y, %H:%M} {at.tzname()}"


def deadline_view(state: State) -> DeadlineView | None:
    at = state.deadline.at
    if at is None:
        return DeadlineView(None, "paused") if state.deadline.paused else None
    at = at.astimezone(state.file.zone or at.tzinfo)
    return DeadlineView(at, moment_text(at))


def day_text(at: datetime) -> str:
    return f"{at:%A} {at.day} {at:%B}"


def away_views(state: State, seats: Collection[Seat], moment: datetime | None) -> list[AwayView]:
    zone, views = state.file.zone, []
    moment = moment and moment.replace(tzinfo=moment.tzinfo or zone or UTC)
    for seat in state.roster.in_public_order(seats):
        if absence := next_absence(state, seat, moment):
            own_zone = zone or absence.until.tzinfo
            until = absence.until.astimezone(own_zone)
            starts = day_text(absence.starts.astimezone(own_zone)) if absence.starts else None
            views.append(AwayView(seat.name, until, day_text(until), starts))
    return views


def _player(state: State, seat: Seat, known: Knowledge) -> PlayerView:
    exit = known.exit_of(seat)
    fate = _FATES[exit.kind].format(day=exit.day, night=exit.day - 1, location=exit.location) if exit else ""
    if exit and exit.kind == "dawn" and exit is state.dawns[0] and not (exit.day == 1 and state.rules.opens_at_night):
        fate = f"out before Day {exit.day}"
    role, side = known.role_of(seat)
    return PlayerView(seat.name, exit is None, role, side, list(seat.former), fate)


def _ballot(state: State, ballot: Ballot, told: Collection[News], players: dict[Seat, PlayerView]) -> BallotView:
    news = state.outcome_of(ballot.day, ballot.location)
    confirmed = state.fortress.confirmed if state.fortress else None
    choice = news.subject if news else None
    hammer = state.rules.hammer
    reached = bool(hammer and choice and ballot.has_majority(choice))
    voters = state.roster.in_public_order(ballot.voters)
    voting = {voter for voter, _ in ballot.casts}
    by_plurality = is_plurality(state.rules) and not ballot.location and not reached
    leaders = ballot.leaders(truly=False) if by_plurality else []
    leading = choices_at_deadline(state.rules, ballot, truly=False) if leaders else []
    return BallotView(
        location=ballot.location,
        players=[seat.name for seat in voters],
        wagons=[_wagon(ballot, target, reached and target is choice) for target in ballot.targets()],
        not_voting=[seat.name for seat in voters if seat not in voting],
        threshold=ballot.threshold if hammer else None,
        no_elimination_threshold=ballot.threshold_for(NO_ELIMINATION) if hammer and not ballot.location else None,
        confirmed=confirmed.name if confirmed and confirmed in ballot.voters else None,
        closed=ballot.closed,
        choice=choice.name if choice else None,
        no_elimination=choice is NO_ELIMINATION,
        ruled=ballot.closed and not reached,
        checking=bool(news and news.doubts and news not in told),
        winner=news.side if news and news in told else None,
        flips=[player for seat, player in players.items() if seat in news.flips] if news and news in told else [],
        leading=[seat.name for seat in leading],
        tied=[seat.name for seat in leaders] if len(leaders) > 1 else [],
        ties=state.rules.ties,
        by_lot=bool(news and news.by_lot),
    )


def _wagon(ballot: Ballot, target: Seat, hammered: bool) -> WagonView:
    voters = [
        VoteView(c.voter.name, post_view(c.post), ballot.weight_of(c.voter), bool(c.guess))
        for c in ballot.wagon(target)
    ]
    votes = ballot.weight_on(target)
    # After a death a wagon may stand at the new threshold; it still takes one more vote.
    return WagonView(target.name, votes, voters, 0 if hammered else max(ballot.threshold_for(target) - votes, 1))


def signup_view(state: State, fortress: Fortress, seat: Seat) -> VoteView:
    """Only a signup that the player posted is linked to a post."""
    place, forced = fortress.signed_at[seat], seat is fortress.forced
    if not forced and any(post is place.post for post in state.posts_by.get(seat, ())):
        return VoteView(seat.name, post_view(place))
    return VoteView(seat.name, PostView(place.number), forced=forced, placed=not forced)


def _locations(state: State, fortress: Fortress) -> list[LocationView]:
    views = []
    for location in LOCATIONS:
        seats = standing_at(fortress.signups, location)
        signups = [signup_view(state, fortress, seat) for seat in seats]
        views.append(LocationView(location, signups, CAPACITY - len(seats)))
    return views
