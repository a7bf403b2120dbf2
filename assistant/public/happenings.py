"""What has happened that an alert may tell. Players may be reading where alerts go."""

from collections.abc import Iterator
from typing import NamedTuple

from assistant.model.seat import LOCATIONS, NO_ELIMINATION, Location, Seat
from assistant.public.game import game_view, post_view
from assistant.public.tally import PUBLIC_FLAGS
from assistant.public.views import GameView, PostView
from assistant.rules.fortress import CAPACITY, standing_at
from assistant.rules.records import News
from assistant.rules.state import State


class FullLocation(NamedTuple):
    location: Location
    players: list[str]
    seats: list[int]
    post: PostView
    is_settled: bool
    """The thread has been told how the day ended."""


class Closing(NamedTuple):
    """A majority, the end of a day, or both."""

    day: int
    post: PostView
    is_told: bool
    to_check: list[str]
    """The numbers of the posts on which it waits for a ruling."""
    ends_the_day: bool
    location: Location | None = None
    target: str = ""
    seat: int | None = None
    hammer: str | None = None
    """The id of the post that made the majority, if votes did."""
    signups: list[list[int]] | None = None
    """In Guardians, the seats at each location."""


class FlaggedPost(NamedTuple):
    post: PostView
    id: str
    player: str
    reason: str
    """Empty where it may tell who is dead, or what the mafia have yet to send."""
    edit: str
    """Of an edit, what tells it from other edits of that post. It may hold removed words, and is never sent."""
    is_of_an_earlier_day: bool


class Happenings(NamedTuple):
    game: GameView
    seats: dict[str, int]
    """For each player, a number that stays the same when they are replaced. It is never sent."""
    full_locations: list[FullLocation]
    endings: list[Closing]
    flags: list[FlaggedPost]
    shows_thresholds: bool


def happenings(state: State, *, is_past_the_horizon: bool) -> Happenings:
    """Past the horizon, the locations, thresholds and flags are left out: the night could be worked out from them."""
    view = game_view(state)
    is_open = not (is_past_the_horizon or view.over)
    endings = [_ending(state, news) for news in state.news if news.ballot or news.kind == "locations"]
    return Happenings(
        game=view,
        seats={seat.name: place for place, seat in enumerate(state.seats)},
        full_locations=list(_full_locations(state)),
        endings=[each._replace(location=None) for each in endings] if is_past_the_horizon else endings,
        flags=list(_flags(state, view)) if is_open else [],
        shows_thresholds=is_open,
    )


def _standing(state: State) -> dict[Location, list[Seat]]:
    """Day 1's locations, which everybody saw being chosen."""
    signups = state.fortress.signups if state.fortress else {}
    return {location: standing_at(signups, location) for location in LOCATIONS}


def _numbers(state: State, seats: list[Seat]) -> list[int]:
    return sorted(map(state.seats.index, seats))


def _full_locations(state: State) -> Iterator[FullLocation]:
    ended = state.outcome_of(1)
    for location, seats in _standing(state).items():
        if len(seats) == CAPACITY and state.fortress:
            post, names = post_view(state.fortress.signed_at[seats[-1]]), [seat.name for seat in seats]
            yield FullLocation(location, names, _numbers(state, seats), post, bool(ended and ended.told))


def _ending(state: State, news: News) -> Closing:
    """From the news and not the log, which shuts at a win and would give it away."""
    to_check = [] if news.told else [str(number) for number in sorted({flag.place.number for flag in news.doubts})]
    ending = Closing(news.day, post_view(news.place), news.told is not None, to_check, news.location is None)
    if news.kind == "locations":
        return ending._replace(signups=[_numbers(state, seats) for seats in _standing(state).values()])
    ballot, choice = news.ballot, news.subject
    if not (ballot and choice and state.rules.hammer and ballot.has_majority(choice)):
        return ending  # `news.ruled` cannot tell whether votes made it: a posted outcome is ruled too.
    return ending._replace(
        location=news.location,
        target="no elimination" if choice is NO_ELIMINATION else choice.name,
        seat=None if choice is NO_ELIMINATION else state.seats.index(choice),
        hammer=ballot.wagon(choice)[-1].post.id,
    )


def _flags(state: State, view: GameView) -> Iterator[FlaggedPost]:
    """Whether an unseen edit is flagged depends on secret vote powers, so those are left out."""
    living = {player.name for player in view.players if player.alive}
    for flag in state.flags:
        post = flag.place.post
        if post and flag.kind != "unseen" and not (flag.kind == "conduct" and flag.player in living):
            reason = flag.reason if flag.kind in PUBLIC_FLAGS else ""
            edit = flag.text if flag.kind == "edit" else ""
            yield FlaggedPost(post_view(post), post.id, flag.player, reason, edit, flag.day < view.day)
