"""Who is posting, who is due a prod, and who is waiting for an answer."""

import html
import re
from dataclasses import replace
from datetime import datetime, time
from typing import NamedTuple

from assistant.game.drafts.audit import audits
from assistant.game.drafts.draft import Draft, public_draft
from assistant.game.game import Game
from assistant.game.references import at, now
from assistant.game.typed_times import parse_moment
from assistant.model import events
from assistant.model.errors import IllegalRuling
from assistant.model.marker import Marker
from assistant.model.post import Post
from assistant.model.seat import Seat
from assistant.model.text import in_words, same_key
from assistant.reading.absences import says_away
from assistant.reading.talk import mod_questions
from assistant.render.public import game_view, post_view
from assistant.rules.day.phases import known_time

RECENT_POSTS = 3
_ASKS_FOR_COUNT = re.compile(r"(?i)\b(vote ?count|vc|tally)\b")


class Activity(NamedTuple):
    seat: Seat
    posts: int
    posts_today: int
    last_post: Post | None
    last_seen: datetime | None
    """None also where the forum's zone is unknown."""
    away_until: datetime | None
    says_away: str | None
    """Their own recent words about being away, which the moderator may want to enter."""
    prod_due_at: datetime | None
    prod_due: bool
    prods: int


class Question(NamedTuple):
    post: Post
    player: str
    text: str


def activity(game: Game) -> list[Activity]:
    """Of each living player. One who died in a night that is not over yet still counts as living."""
    state = game.state
    gone = {seat for news in state.news if news.day <= state.day for seat in news.flips}
    return [_activity(game, seat) for seat in state.seats if seat not in gone]


def _activity(game: Game, seat: Seat) -> Activity:
    state, moment = game.state, game.clock.now()
    posts, dawn = state.posts_by[seat], state.day_starts[-1:]
    last = posts[-1] if posts else None
    seen = known_time(state, last) if last else None
    away = state.away.get(seat)
    # The clock starts anew with the day, with a replacement, with each prod, and on the player's return.
    fresh = [news.place.post for news in (*dawn, *(n for n in state.news if n.names and n.subject is seat))]
    starts = [known_time(state, post) if post else moment for post in fresh]
    starts += [when or (known_time(state, place.post) if place.post else moment) for place, when in state.prods[seat]]
    since = max(filter(None, [seen, away, *starts]), default=None)
    timed = bool(state.last_post and known_time(state, state.last_post))
    running = timed and state.is_day and not state.over
    due_at = state.rules.prod_after.after(since, game.file.zone) if since and running else None
    return Activity(
        seat=seat,
        posts=len(posts),
        posts_today=sum(post.number >= dawn[0].place.number for post in posts) if dawn else 0,
        last_post=last,
        last_seen=seen,
        away_until=away if away and away > moment else None,
        says_away=next(filter(None, (says_away(post.last_html) for post in posts[: -RECENT_POSTS - 1 : -1])), None),
        prod_due_at=due_at,
        prod_due=due_at is not None and due_at <= moment,
        prods=len(state.prods[seat]),
    )


def prod(game: Game, seat: Seat) -> Draft:
    """A public prod, which is counted once it is pasted."""
    own = next((each for each in activity(game) if each.seat is seat), None)
    if own is None:
        raise IllegalRuling(f"{seat.name} is out of the game, and needs no prod.")
    draft = public_draft(
        game,
        "prod",
        f"Prod of {seat.name}",
        Marker("prod", subject=seat.name),
        game=game_view(game.state),
        player=seat.name,
        post=post_view(own.last_post) if own.last_post else None,
        silence=in_words(game.clock.now() - own.last_seen, 2) if own.last_seen else None,
        number=own.prods + 1,
    )
    return replace(draft, key=f"{draft.key}, number {own.prods + 1}", optional=True)


def prod_given(game: Game, player: Seat) -> list[events.Event]:
    """For a prod that was sent in private."""
    return [events.Prod(**now(game), player=player.name, at=game.clock.now().replace(microsecond=0))]


def set_away(game: Game, player: Seat, until: str) -> list[events.Event]:
    """Away until a typed time, or through a typed day. Nothing typed: they are back."""
    words = re.sub(r"(?i)^(until|till|for) ", "", until.strip())
    zone = game.file.zone or game.clock.now().astimezone().tzinfo  # An hour either way does no harm here.
    back = parse_moment(words, game.clock.now(), zone, time(23, 59)) if words else None
    return [events.Away(**now(game), player=player.name, until=back)]


def open_questions(game: Game) -> list[Question]:
    """Those since the previous day began. One is closed by a ruling, by being quoted, or by the count it asks for."""
    state = game.state
    if state.over:
        return []
    first = ([0, 0] + [dawn.place.number for dawn in state.day_starts])[-2]
    asked = [
        Question(post, seat.name, " ".join(lines))
        for seat, posts in state.posts_by.items()
        for post in posts
        if post.number >= first and not post.deleted and post.id not in state.answered
        if (lines := mod_questions(post.last_html))
    ]
    answers = [(post.number, _bare(post.last_html)) for post in state.moderator_posts if asked and post.number >= first]
    last_count = max((audit.post.number for audit in audits(state, state.day)), default=first) if asked else first
    return sorted(
        (
            question
            for question in asked
            if not any(number > question.post.number and _bare(question.text)[:60] in text for number, text in answers)
            and not (question.post.number < last_count and _ASKS_FOR_COUNT.search(question.text))
        ),
        key=lambda question: question.post.number,
    )


def _bare(markup: str) -> str:
    """Letters and digits only, quotes included, so that a quoted question is found whatever its markup."""
    return re.sub(r"\W+", "", same_key(html.unescape(re.sub(r"<[^<>]*>", "", markup))))


def answered(game: Game, post: Post) -> list[events.Event]:
    return [events.Answered(**at(game, post))]
