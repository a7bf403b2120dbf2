"""Whether the thread and the game file bear out what a last line tells."""

from datetime import UTC, timedelta

from assistant.model.marker import Marker
from assistant.model.post import Post
from assistant.model.schema.events import Alias, Edit, Ignore, Replace, Vote
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.model.text import same_key
from assistant.rules.ballot import Ballot
from assistant.rules.day import phases
from assistant.rules.day.ties import choices_at_deadline
from assistant.rules.day.voting import WIDEST_OFFSET
from assistant.rules.records import OUTCOMES, News
from assistant.rules.state import State

HOLDING_POSTS = ("majority", "minigame-majority")
_CLOCKS_DIFFER = timedelta(minutes=10)
"""By this much a draft made at the deadline may seem, by the forum's clock, to be pasted before it."""


def choice_in(state: State, marker: Marker) -> Seat | None:
    return NO_ELIMINATION if marker.kind == "dusk" else state.roster.named(marker.subject)


def ballot_to_end(state: State, marker: Marker) -> Ballot | None:
    """The ballot whose outcome a line tells, if neither its votes nor a ruling have given it one."""
    day = marker.day or state.day
    ballot = next((b for b in state.ballots if b.day == day and (b.location or "") == marker.location), None)
    is_open = ballot and not ballot.closed and not state.fix_for(day, ballot.location)
    return ballot if is_open and marker.kind in OUTCOMES else None


def lacks_support(state: State, post: Post, marker: Marker) -> str:
    """What the thread and the game file lack for this line. `tell` itself checks a dawn, a death and the game's end."""
    subject = state.roster.named(marker.subject)
    ballot = ballot_to_end(state, marker)
    if ballot and not _is_due(state, post, marker, ballot):
        return "no majority, deadline or ruling gives that outcome; if you mean it, rule on it"
    if marker.kind in HOLDING_POSTS and not (held_by(state, marker) or _has_overruled(state)):
        return "there is no such majority"
    if marker.kind == "return" and not any(news.kind == "return" and news.subject is subject for news in state.news):
        return "no such return has been entered; enter it"
    if marker.kind == "replacement" and not _will_replace(state, marker):
        return "no such replacement has been entered; enter it"
    if marker.kind == "reset" and not _has_reset(state):
        return "no such reset has been entered; enter it"
    if marker.kind == "night-zero" and not state.rules.opens_at_night:
        return "this game is not set to have a Night 0"
    if marker.kind == "prod" and not subject:
        return "it names no player"
    return ""


def held_by(state: State, marker: Marker) -> list[News]:
    """The outcomes that a holding post stands for."""
    return [n for n in state.news if n.ballot and (marker.location == n.location or marker.day == n.day)]


def _has_overruled(state: State) -> bool:
    """A holding post stays in the thread when a ruling takes its majority away."""
    dawn = state.dawn_of(state.day)
    since = dawn.place.number if dawn else 0
    rulings = (event for event in state.file.events if isinstance(event, Alias | Edit | Ignore | Vote))
    return any(since <= state.numbering.at(event.post, event.thread) <= state.here.number for event in rulings)


def _has_reset(state: State) -> bool:
    dawn = state.dawn_of(state.day)
    return any(entry.type == "reset" and dawn and entry.post >= dawn.place.number for entry in state.log)


def _will_replace(state: State, marker: Marker) -> bool:
    newcomers = (event.by for event in state.file.events if isinstance(event, Replace))
    return same_key(marker.subject) in map(same_key, newcomers)


def _is_due(state: State, post: Post, marker: Marker, ballot: Ballot) -> bool:
    """A line ends a day by itself only with the outcome that is drafted once the deadline has passed."""
    deadline = state.deadline.at
    if deadline is None or ballot.location or choices_at_deadline(state.rules, ballot) != [choice_in(state, marker)]:
        return False
    if post.time is None:
        return True
    latest = phases.known_time(state, post) or post.time.replace(tzinfo=UTC) + WIDEST_OFFSET
    return deadline - latest <= _CLOCKS_DIFFER
