"""Prods: who can get one, each counted once, and the absences that hold them."""

from datetime import UTC, datetime, timedelta

from assistant.model.seat import Seat
from assistant.rules.records import Absence, Place, gone_after
from assistant.rules.state import State

SAME_PROD = timedelta(hours=12)
"""Within this long, a second word of a prod tells the same one: it was sent in private and posted too."""


def still_playing(state: State) -> list[Seat]:
    """One who died in a night that is not over yet still counts as living."""
    gone = gone_after(news for news in state.news if news.day <= state.day)
    return state.roster.in_public_order(seat for seat in state.seats if seat not in gone)


def note_absence(state: State, seat: Seat, new: Absence | None) -> None:
    """It takes the place of those that it overlaps. With none, the player is back."""
    earlier = state.away.get(seat, [])
    apart = [old for old in earlier if new and not (old.has_begun(new.until) and new.has_begun(old.until))]
    state.away[seat] = sorted([*apart, new], key=lambda each: each.until) if new else []
    state.away_ruled_at[seat] = state.here


def next_absence(state: State, seat: Seat, moment: datetime | None) -> Absence | None:
    """The one that is under way, or else the first to come."""
    for each in state.away.get(seat, []):
        if moment is None or moment < each.until:
            return Absence(each.until) if moment and each.has_begun(moment) else each
    return None


def count_prod(state: State, seat: Seat, when: datetime | None) -> None:
    earlier = state.prods[seat]
    if not earlier or not _is_same(state, earlier[-1], (state.here, when)):
        earlier.append((state.here, when))


def _is_same(state: State, one: tuple[Place, datetime | None], other: tuple[Place, datetime | None]) -> bool:
    first, second = _roughly(state, *one), _roughly(state, *other)
    if first is None or second is None:
        return one[0].number == other[0].number
    return abs(second - first) < min(SAME_PROD, state.rules.prod_after)


def _roughly(state: State, place: Place, when: datetime | None) -> datetime | None:
    post = place.post or state.last_post
    moment = when or (post.time if post else None)
    return moment.replace(tzinfo=moment.tzinfo or state.file.zone or UTC) if moment else None
