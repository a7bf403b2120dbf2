"""What is worth an alert, from the game and the time alone. No I/O, and nothing that the thread may not know.

All of them are worked out every time, and the ledger knows which are new: so a crash or a long sleep loses none.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from assistant.game.game import Game
from assistant.game.reports.activity import Activity, activity, open_questions
from assistant.game.rulings.player_requests import open_requests
from assistant.model.schema.gamefile import Topic
from assistant.model.seat import LOCATIONS, NO_ELIMINATION, Location
from assistant.model.text import in_words, listed
from assistant.render.public import game_view, post_view, tally_horizon
from assistant.render.views import GameView, PostView
from assistant.rules.fortress import CAPACITY, standing_at
from assistant.rules.records import News
from assistant.rules.state import State

DEADLINE_NEAR = timedelta(hours=12)
EXCERPT = 300
_PLAIN_REASONS = ("vote", "signup", "stranger", "late", "edit")
"""The other flags' reasons may tell who is dead, or what the mafia have yet to send."""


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
    game, veiled = _public(game)
    view, now = game_view(game.state), game.clock.now()
    read_at = min(game.thread.read_at or now, now)
    silences = [silence for each in activity(game) for silence in _silence(game, each)]
    notices = [
        *_full_locations(game.state),
        *(notice for news in game.state.news for notice in _outcome(game, news, veiled)),
        *([] if veiled or view.over else [*_near_majorities(view), *_flags(game.state, view)]),
        *_deadline(view, now),
        *_questions(game),
        *_requests(game),
        # Only a reading from after that moment shows that the player has not posted.
        *(notice for at, notice in silences if at <= read_at),
    ]
    deadline = view.deadline and view.deadline.at
    moments = [*(at for at, _ in silences), *([deadline - DEADLINE_NEAR, deadline] if deadline else [])]
    return Outlook(notices, min((moment for moment in moments if moment > read_at), default=None))


def _public(game: Game) -> tuple[Game, bool]:
    """The game as far as the tally shows it, and whether we look past that.

    A moderator who opens the day in their own words must still hear of its hammer. So once they have posted, alerts
    go on, without the locations and the thresholds from which the night could be worked out.
    """
    horizon, spoken = tally_horizon(game.state), game.state.moderator_posts
    if horizon is None or (spoken and spoken[-1].number > horizon):
        return game, horizon is not None
    return game.with_state(game.state_at(horizon)), False


def _signups(state: State) -> dict[Location, list[int]]:
    """Day 1's locations, which everybody saw being chosen. By seat, since a replacement changes the name."""
    signups = state.fortress.signups if state.fortress else {}
    return {where: [state.seats.index(seat) for seat in standing_at(signups, where)] for where in LOCATIONS}


def _full_locations(state: State) -> Iterator[Notification]:
    ended = state.outcome_of(1)
    for location, places in _signups(state).items():
        if len(places) == CAPACITY and state.fortress:
            seats = [state.seats[place] for place in places]
            text = f"The {location} is full: {listed(seat.name for seat in seats)}."
            post = post_view(state.fortress.signed_at[seats[-1]])
            yield Notification(f"full {location} {sorted(places)}", "full", text, post, bool(ended and ended.told))


def _outcome(game: Game, news: News, veiled: bool) -> Iterator[Notification]:
    """From the news and not the log, which shuts at a win and would give it away. A night's news is left out."""
    post, told = post_view(news.place), news.told is not None
    doubts = [] if told else sorted({str(flag.place.number) for flag in news.doubts}, key=int)
    check = f" It is in doubt: check post{'s' * (len(doubts) > 1)} {listed(doubts)}." if doubts else ""
    hammer = _hammer(game.state, news)
    if hammer and news.subject:
        where = f"at the {news.location}" if news.location and not veiled else f"on Day {news.day}"
        target = "no elimination" if news.subject is NO_ELIMINATION else news.subject.name
        seat = game.state.seats.index(news.subject) if news.subject in game.state.seats else None
        key, text = f"majority {news.day} {seat} {hammer}", f"Majority for {target} {where}.{check}"
        yield Notification(key + " in doubt" * bool(doubts), "majority", text, post, told, covers=key)
    if news.kind in ("elimination", "dusk", "locations"):
        why = ": every player has a location" if news.kind == "locations" else ""
        # A day whose end was overruled can end again. A ruling that only confirms its end is no news.
        how = [sorted(each) for each in _signups(game.state).values()] if why else hammer
        key, text = f"day-end {news.day}", f"Day {news.day} is over{why}.{check}"
        yield Notification(f"{key} {how}" if how else key, "day-end", text, post, told, covers=key)


def _hammer(state: State, news: News) -> str | None:
    """The vote that made the majority, if votes did. `news.ruled` cannot tell: a posted outcome is ruled too."""
    ballot, choice = news.ballot, news.subject
    if not (ballot and choice and state.rules.hammer and ballot.has_majority(choice)):
        return None
    return f"by {ballot.wagon(choice)[-1].post.id}"


def _near_majorities(view: GameView) -> Iterator[Notification]:
    seats = {player.name: place for place, player in enumerate(view.players)}
    for ballot in view.ballots:
        for wagon in ballot.wagons:
            if wagon.to_go == 1 and ballot.threshold and not ballot.closed and wagon.voters:
                # A wagon that falls back to E-1 is no news; one that reaches it by a new vote is.
                post, where = wagon.voters[-1].post, f" at the {ballot.location}" if ballot.location else ""
                text = f"{wagon.target} is one vote from a majority{where}."
                key = f"e-1 {view.day} {seats.get(wagon.target)} {post.id or post.number}"
                yield Notification(key, "e-1", text, post)


def _flags(state: State, view: GameView) -> Iterator[Notification]:
    living = {player.name for player in view.players if player.alive}
    for flag in state.flags:
        post = flag.place.post
        if post and not (flag.kind == "conduct" and flag.player in living):
            reason = flag.reason if flag.kind in _PLAIN_REASONS else "see `mafiamod status`"
            key = f"flag {post.id} {flag.text if flag.kind == 'edit' else ''}"
            yield Notification(key, "flag", f"Flag on {flag.player}: {reason}.", post_view(post), flag.day < view.day)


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
