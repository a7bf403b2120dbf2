"""Whether a game has a hammer. A count shows that only if a majority is outlived, so other signs are weighed too."""

import re
from collections import Counter
from collections.abc import Iterator

from assistant.game.drafts.audit import Audit
from assistant.infer.findings import at
from assistant.model.events import Eliminate, Event, Night
from assistant.model.seat import NO_ELIMINATION
from assistant.rules.state import State

TWILIGHT_VOTES = 2
"""So many may follow a hammer before the players have seen it."""
_SPOKEN = re.compile(r"\bto (?:lynch|elim|exe|hang)|\b[le]-[12]\b|(?<!no )hammer", re.IGNORECASE)


def is_spoken_of(state: State) -> bool:
    """Whether the moderators write of the votes that are needed: "5 to eliminate", "E-1"."""
    return any(_SPOKEN.search(post.last_html) for post in state.moderator_posts)


def day_ends(state: State) -> Iterator[Event]:
    """Rulings that end each finished day as it ended, for those that nothing but their hammer ends."""
    for news in state.news:
        dawn = state.dawn_of(news.day + 1)
        if news.kind in ("elimination", "dusk") and dawn and not news.ruled and not state.fix_for(news.day, None):
            late = [flag.place.number for flag in state.flags if flag.kind == "early" and flag.day == dawn.day]
            last_vote = max([news.place.number, *late])
            posts = (post for post in state.moderator_posts if last_vote < post.number <= dawn.place.number)
            if post := next(posts, None):
                keys = {**at(post), "day": news.day}
                chosen = news.subject if news.subject is not NO_ELIMINATION else None
                yield Eliminate(**keys, player=chosen.name) if chosen else Night(**keys)


def _votes_after(state: State, count: Audit) -> int:
    later = (move for move in state.moves if move.place.number > count.post.number and not move.dropped)
    return sum(move.ballot.day == count.day for move in later)


def outlives_majority(state: State, count: Audit) -> bool:
    """In a replay with no hammer: whether a majority stood at this count, and the day went on all the same."""
    moves = [move for move in state.moves if move.ballot.day == count.day and move.place.number <= count.as_of]
    if not moves or moves[-1].ballot.location:
        return False
    wagons = Counter(filter(None, {move.voter: move.target for move in moves}.values()))
    gone = sum(news.kind == "death" and news.day == count.day for news in state.news)
    needed = (len(moves[-1].ballot.voters) + gone) // 2 + 1
    return max(wagons.values(), default=0) >= needed and _votes_after(state, count) > TWILIGHT_VOTES


def days_that_went_on(state: State, counts: list[Audit]) -> int:
    return len({count.day for count in counts if _votes_after(state, count)})


def sign_of_none(usual: State, without: State) -> str:
    """What tips the scale where the counts do not, given the replays with a hammer and without one."""
    if is_spoken_of(usual):
        return ""
    if (later := len(without.moves) - len(usual.moves)) > TWILIGHT_VOTES:
        return f"{later} votes follow a majority"
    for news in usual.news:
        chosen = news.subject if news.kind == "elimination" and news.subject is not NO_ELIMINATION else None
        if chosen and news.ballot and not news.ballot.has_majority(chosen) and chosen in news.ballot.leaders():
            return f"{chosen.name} went on Day {news.day} without a majority"
    return ""
