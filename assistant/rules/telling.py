"""What the thread has been told: moderators' posts, and the drafts pasted in them."""

from assistant.model.events import Day
from assistant.model.marker import Marker
from assistant.model.post import Post
from assistant.model.seat import NO_ELIMINATION
from assistant.reading.announcements import announces_day, read_markers
from assistant.rules import days
from assistant.rules.records import News, Pasted
from assistant.rules.state import State

COUNTS = ("count", "signups", "correction")
_OUTCOMES = ("elimination", "dusk", "locations", "minigame", "award")


def read_moderator(state: State, post: Post) -> None:
    markers = read_markers(post.last_html)
    for marker in markers:
        tell(state, marker)
    # Our own drafts say by their last line what they are; the words above it may be the game's own.
    coming = state.day + 1
    if not markers and _awaits(state, coming) and announces_day(post.last_html, coming):
        days.start_day(state, coming)
    elif not markers and state.is_day and _is_unruled(state, coming) and announces_day(post.last_html, coming):
        # Otherwise the new day's votes would be added to the old day's without a word.
        state.flag("dawn", post.author, f"seems to start Day {coming}, but Day {state.day} has not ended here")
    state.twilight = False


def _awaits(state: State, day: int) -> bool:
    """Whether an announcement would start this day now."""
    return not state.is_day and not state.won and day == state.day + 1 and _is_unruled(state, day)


def _is_unruled(state: State, day: int) -> bool:
    return not any(isinstance(event, Day) and event.number == day for event in state.file.events)


def tell(state: State, marker: Marker) -> None:
    """One draft is in the thread."""
    state.pasted.append(Pasted(marker, state.here))
    subject = state.roster.named(marker.subject)
    if marker.kind in _OUTCOMES:
        _tell_outcome(state, marker)
    elif marker.kind in ("dawn", *COUNTS) and _awaits(state, marker.day):
        days.start_day(state, marker.day)
    elif marker.kind == "prod" and subject:
        post = state.here.post
        state.prods[subject].append((state.here, days.known_time(state, post) if post else None))
    elif marker.kind == "end" and not state.won:
        _differs(state, marker, "the game is not over; declare the winner")
    for news in state.news:
        if marker.kind == "end" and state.won:
            news.told = news.told or state.here
        elif marker.kind in ("majority", "minigame-majority") and news.ballot:
            news.acknowledged |= marker.location == news.location or marker.day == news.day
        elif marker.kind == news.kind and marker.kind not in _OUTCOMES and _is_about(news, marker, state):
            news.told = news.told or state.here


def _is_about(news: News, marker: Marker, state: State) -> bool:
    return news.day == marker.day if news.kind == "dawn" else news.subject is state.roster.named(marker.subject)


def _tell_outcome(state: State, marker: Marker) -> None:
    day = marker.day or state.day
    choice = NO_ELIMINATION if marker.kind == "dusk" else state.roster.named(marker.subject)
    ballot = next((b for b in state.ballots if b.day == day and (b.location or "") == marker.location), None)
    if ballot and not ballot.closed and not state.fix_for(day, ballot.location):
        # The outcome that was drafted at a deadline: by pasting it, the moderator ends the day.
        if choice is NO_ELIMINATION:
            days.end_without_majority(state)
        elif choice is not None and choice in ballot.voters:
            days.reach_majority(state, ballot, choice, ruled=True)
    news = next(
        (n for n in state.news if n.kind in _OUTCOMES and (n.day, n.location or "") == (day, marker.location)), None
    )
    if news and news.kind == marker.kind and news.subject is choice:
        news.told = news.told or state.here
    elif not any(fix.day == day and not fix.automatic for fix in state.fixes):
        _differs(state, marker, "the thread and the game file now give another outcome; rule on it")


def _differs(state: State, marker: Marker, reason: str) -> None:
    post = state.here.post
    state.flag("moderator", post.author if post else state.file.moderators[0], reason, str(marker))


def tell_all(state: State) -> None:
    for news in state.news:
        news.told = news.told or state.here
