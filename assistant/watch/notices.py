"""What is worth an alert, from the game and the time alone. No I/O, and nothing that the thread may not know.

All of them are worked out every time, and the ledger knows which are new: so a crash or a long sleep loses none.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from assistant.game.game import Game
from assistant.game.published import for_alerts
from assistant.game.reports.activity import Activity, activity, open_questions
from assistant.game.rulings.player_requests import open_requests
from assistant.model.schema.gamefile import Topic
from assistant.model.text import in_words, listed
from assistant.public.game import post_view
from assistant.public.happenings import Closing, FlaggedPost, FullLocation, Happenings
from assistant.public.views import GameView, PostView

DEADLINE_NEAR = timedelta(hours=12)
EXCERPT = 300


class Notification(NamedTuple):
    key: str
    """The same for as long as it is the same event, whatever is renumbered or replaced."""
    topic: Topic
    text: str
    post: PostView | None = None
    settled: bool = False
    """The thread has moved on."""
    ahead: bool = False
    """It is about what is yet to come, and so is no backlog."""
    covers: str = ""
    """The key of a lesser notice that this one makes needless."""


class Outlook(NamedTuple):
    notices: list[Notification]
    wake_at: datetime | None
    """When the clock alone can next bring a new one."""


def outlook(game: Game) -> Outlook:
    game, happened = for_alerts(game)
    view, now = happened.game, game.clock.now()
    read_at = min(game.thread.read_at or now, now)
    silences = [silence for each in activity(game) for silence in _silence(game, each)]
    notices = [
        *map(_full_location, happened.full_locations),
        *(notice for ending in happened.endings for notice in _ending(ending)),
        *(_near_majorities(happened) if happened.shows_thresholds else ()),
        *map(_flag, happened.flags),
        *_deadline(view, now),
        *_questions(game),
        *_requests(game),
        # Only a reading from after that moment shows that the player has not posted.
        *(notice for at, notice in silences if at <= read_at),
    ]
    deadline = view.deadline and view.deadline.at
    moments = [*(at for at, _ in silences), *([deadline - DEADLINE_NEAR, deadline] if deadline else [])]
    return Outlook(notices, min((moment for moment in moments if moment > read_at), default=None))


def _full_location(full: FullLocation) -> Notification:
    text = f"The {full.location} is full: {listed(full.players)}."
    return Notification(f"full {full.location} {full.seats}", "full", text, full.post, full.is_settled)


def _ending(ending: Closing) -> Iterator[Notification]:
    day, to_check = ending.day, ending.to_check
    check = f" It is in doubt: check {'posts' if to_check[1:] else 'post'} {listed(to_check)}." if to_check else ""
    hammer = ending.hammer and f"by {ending.hammer}"
    if hammer:
        where = f"at the {ending.location}" if ending.location else f"on Day {day}"
        key, text = f"majority {day} {ending.seat} {hammer}", f"Majority for {ending.target} {where}.{check}"
        yield Notification(
            f"{key} in doubt" if to_check else key, "majority", text, ending.post, ending.is_told, covers=key
        )
    if ending.ends_the_day:
        why = ": every player has a location" if ending.signups else ""
        # A day whose end was overruled can end again. A ruling that only confirms its end is no news.
        how = ending.signups or hammer
        key, text = f"day-end {day}", f"Day {day} is over{why}.{check}"
        yield Notification(f"{key} {how}" if how else key, "day-end", text, ending.post, ending.is_told, covers=key)


def _near_majorities(happened: Happenings) -> Iterator[Notification]:
    for ballot in happened.game.ballots:
        for wagon in ballot.wagons:
            if wagon.to_go == 1 and ballot.threshold and not ballot.closed and wagon.voters:
                # A wagon that falls back to E-1 is no news; one that reaches it by a new vote is.
                post, where = wagon.voters[-1].post, f" at the {ballot.location}" if ballot.location else ""
                text = f"{wagon.target} is one vote from a majority{where}."
                key = f"e-1 {happened.game.day} {happened.seats.get(wagon.target)} {post.id or post.number}"
                yield Notification(key, "e-1", text, post)


def _flag(flag: FlaggedPost) -> Notification:
    text = f"Flag on {flag.player}: {flag.reason or 'see `mafiamod status`'}."
    return Notification(f"flag {flag.id} {flag.edit}", "flag", text, flag.post, flag.is_of_an_earlier_day)


def _deadline(view: GameView, now: datetime) -> Iterator[Notification]:
    if view.deadline and (at := view.deadline.at):
        key, name = f"{view.phase} {at.timestamp()}", f"The deadline of {view.phase}" if view.day else "The deadline"
        if now >= at:
            yield Notification(
                f"passed {key}", "deadline", f"{name} has passed: {view.deadline.text}.", covers=f"near {key}"
            )
        elif at - now <= DEADLINE_NEAR:
            text = f"{name} is near, in {in_words(at - now, 2)}: {view.deadline.text}."
            yield Notification(f"near {key}", "deadline", text, ahead=True)


def _questions(game: Game) -> Iterator[Notification]:
    for question in open_questions(game):
        words = question.text if len(question.text) <= EXCERPT else f"{question.text[:EXCERPT]}..."
        text = f'{question.player} has a question: "{words}"'
        yield Notification(f"question {question.post.id}", "question", text, post_view(question.post))


def _requests(game: Game) -> Iterator[Notification]:
    for request in open_requests(game):
        text = f'{request.heading}: "{request.words[:EXCERPT]}"'
        yield Notification(f"{request.kind} {request.post.id}", "question", text, post_view(request.post))


def _silence(game: Game, row: Activity) -> Iterator[tuple[datetime, Notification]]:
    """What a player's silence leads to, and when."""
    name = row.seat.name
    if at := row.prod_due_at:
        text = f"{name} is due a prod, after {in_words(game.file.rules.prod_after)} without a post."
        yield at, Notification(f"prod {name} {at.timestamp()}", "prod", text)
    if at := row.replacement_due_at:
        text = f"{name} {row.why_replaced}, and is due to be replaced."
        yield at, Notification(f"replace {name} {at.timestamp()}", "prod", text)
