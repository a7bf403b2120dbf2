"""When a player's silence leads to a prod, and when to their replacement."""

from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from assistant.game.game import Game
from assistant.model.length import Length
from assistant.model.seat import Seat
from assistant.model.text import counted, in_words
from assistant.rules.day.phases import known_time
from assistant.rules.records import Place

_WEEKEND_PACE = {"count half": 0.5, "do not count": 0.0}
_SATURDAY = 5
_ARRIVALS = ("replacement", "return")


class ProdClock(NamedTuple):
    prod_at: datetime | None = None
    replace_at: datetime | None = None
    why: str = ""
    awaits_answer: bool = False


def prod_clock(game: Game, seat: Seat) -> ProdClock:
    """It runs by day, and not for a seat that is being replaced. A deadline that has passed has stopped it."""
    clock, deadline = _running(game, seat), game.state.deadline.at
    up_at = clock.prod_at or clock.replace_at
    is_too_late = deadline and up_at and deadline <= min(up_at, game.clock.now())
    return ProdClock() if is_too_late and not game.file.rules.count_late_votes else clock


def _running(game: Game, seat: Seat) -> ProdClock:
    state, rules = game.state, game.file.rules
    is_timed = state.last_post and known_time(state, state.last_post)
    since = _silent_since(game, seat)
    if not (is_timed and since and state.is_day) or state.over or seat in state.sought:
        return ProdClock()
    if rules.answer_prod_within and _owes_an_answer(game, seat):
        why = f"has not answered a prod within {in_words(rules.answer_prod_within)}"
        answer_by = due_at(game, seat, rules.answer_prod_within, since)
        return ProdClock(replace_at=answer_by, why=why, awaits_answer=True)
    up_at, prods = due_at(game, seat, rules.prod_after, since), len(state.prods[seat])
    if rules.most_prods and prods >= rules.most_prods:
        return ProdClock(replace_at=up_at, why=f"has gone quiet again after {counted(prods, 'prod')}")
    return ProdClock(prod_at=up_at)


def _silent_since(game: Game, seat: Seat) -> datetime | None:
    """The clock starts anew with a post, the day, a replacement, a prod and a reprieve."""
    state = game.state
    fresh = [*state.day_starts[-1:], *(news for news in state.news if news.kind in _ARRIVALS and news.subject is seat)]
    starts: list[tuple[Place, datetime | None]] = [*state.prods[seat], *((news.place, None) for news in fresh)]
    starts += [(Place(post.number, post), None) for post in state.posts_by[seat][-1:]]
    if reprieve := state.reprieves.get(seat):
        starts.append((reprieve.place, reprieve.at))
    moments = [when or (known_time(state, place.post) if place.post else game.clock.now()) for place, when in starts]
    return max(filter(None, moments), default=None)


def due_at(game: Game, seat: Seat, length: Length, since: datetime) -> datetime:
    """An absence starts the clock anew at its end, unless the time is up before it begins."""
    up_at = runs_out(game, length, since)
    for absence in game.state.away.get(seat, []):
        if absence.until > since and absence.has_begun(max(up_at, game.clock.now())):
            up_at = runs_out(game, length, absence.until)
    return up_at


def _owes_an_answer(game: Game, seat: Seat) -> bool:
    state = game.state
    prods, posts, reprieve = state.prods[seat], state.posts_by[seat], state.reprieves.get(seat)
    if len(prods) <= (reprieve.prods if reprieve else 0):
        return False
    return not posts or posts[-1].number < prods[-1][0].number


def runs_out(game: Game, length: Length, start: datetime) -> datetime:
    """That long after `start`, with weekends counted as the game's rules say, on the clock of its zone."""
    zone, weekend_pace = game.file.zone or UTC, _WEEKEND_PACE.get(game.file.rules.weekends)
    if weekend_pace is None:
        return length.after(start, zone)
    moment, left = start.astimezone(UTC), timedelta(seconds=length.total_seconds())
    while True:
        today = moment.astimezone(zone).date()
        midnight = datetime.combine(today + timedelta(days=1), time(), zone).astimezone(UTC)
        pace = weekend_pace if today.weekday() >= _SATURDAY else 1
        if left <= (midnight - moment) * pace:
            return moment + left / pace
        moment, left = midnight, left - (midnight - moment) * pace
