"""What the thread has been told: moderators' posts, and the drafts pasted in them."""

from assistant.model.events import Day
from assistant.model.marker import Marker
from assistant.model.post import Post
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.model.text import listed, same_key
from assistant.reading.announcements import announces_day, read_markers
from assistant.rules import days
from assistant.rules.records import OUTCOMES, News, Pasted
from assistant.rules.state import Fix, State

COUNTS = ("count", "signups", "correction")
HOLDING_POSTS = ("majority", "minigame-majority")


def read_moderator(state: State, post: Post) -> None:
    markers = read_markers(post.last_html)
    for marker in markers:
        tell(state, marker)
    # Our own drafts say by their last line what they are; the words above it may be the game's own.
    coming = state.day + 1
    if not markers and _awaits(state, coming) and announces_day(post.last_html, coming):
        days.start_day(state, coming)
    elif not markers and state.is_day and _is_unruled(state, coming) and announces_day(post.last_html, coming):
        _flag_early_dawn(state, coming)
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
    if marker.kind in OUTCOMES:
        _tell_outcome(state, marker)
    elif marker.kind == "dawn":
        _tell_dawn(state, marker)
    elif marker.kind in COUNTS and (marker.as_of or 0) <= state.here.number:  # Not one edited into an older post.
        _start(state, marker.day)
    elif marker.kind == "prod" and subject:
        post = state.here.post
        state.prods[subject].append((state.here, days.known_time(state, post) if post else None))
    elif marker.kind == "death" and (subject is None or subject in state.living):
        _differs(state, marker, "tells a death that the game file does not have; enter it")
    elif marker.kind == "end" and state.won:
        state.tell_all()
    elif marker.kind == "end":
        _differs(state, marker, "the game is not over; declare the winner")
    for news in state.news:
        if marker.kind in HOLDING_POSTS and news.ballot:
            news.acknowledged |= marker.location == news.location or marker.day == news.day
        elif marker.kind == news.kind and news.kind in ("death", "replacement") and news.subject is subject:
            news.told = news.told or state.here


def _start(state: State, day: int) -> None:
    if _awaits(state, day):
        days.start_day(state, day)
    elif day > state.day and not state.won and _is_unruled(state, day):
        _flag_early_dawn(state, day)


def _flag_early_dawn(state: State, day: int) -> None:
    """Otherwise the new day's votes would be added to the old day's without a word."""
    state.flag("dawn", state.moderator_here, f"seems to start Day {day}, but here it is still {state.phase}")


def _tell_dawn(state: State, marker: Marker) -> None:
    _start(state, marker.day)
    dawn = state.dawn_of(marker.day)
    if dawn and _names_them(marker.detail, state.setup.dawn_facts(dawn)):
        dawn.told = dawn.told or state.here
    elif dawn:
        _differs(state, marker, "this dawn does not match the night in the game file; mend one of the two")


def dawn_detail(state: State, dawn: News) -> str:
    """In alphabetical order, which tells neither a cause of death nor which of two is mafia."""
    facts = state.setup.dawn_facts(dawn).items()
    return "; ".join(f"{listed(sorted((s.name for s in seats), key=str.casefold))} {word}" for word, seats in facts)


def _names_them(detail: str, facts: dict[str, list[Seat]]) -> bool:
    """Whether a dawn's last line says just this, under the name of any holder of each seat."""
    rest = same_key(detail)
    for word, seats in facts.items():
        names, found, rest = rest.rpartition(f" {word}")
        keys = [(same_key(name), seat) for seat in seats for name in (seat.name, *seat.former)]
        missing = set(seats)
        for key, seat in sorted(keys, key=lambda each: -len(each[0])):
            if seat in missing and key in names:
                names = names.replace(key, "", 1)
                missing.remove(seat)
        if missing or not found or names.replace(" and ", "").strip(" ,;"):
            return False
    return not rest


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
    news = state.outcome_of(day, marker.location or None)
    if news and news.kind == marker.kind and news.subject is choice:
        news.told = news.told or state.here
    elif not any(fix.day == day and _overrides(state, fix) for fix in state.fixes):
        _differs(state, marker, "the thread and the game file now give another outcome; rule on it")


def _overrides(state: State, fix: Fix) -> bool:
    """Whether the moderator gave this ruling with the present post already in the thread."""
    post = state.here.post
    here = fix.post_id == post.id if post and fix.post_id else fix.post == state.here.number and not fix.after_id
    return not fix.automatic and (here or fix.post > state.here.number)


def _differs(state: State, marker: Marker, reason: str) -> None:
    state.flag("moderator", state.moderator_here, reason, str(marker))
