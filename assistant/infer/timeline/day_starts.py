"""Where days start. No one sign is enough in a hand-run game, so the signs at each moderator's post are added up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from assistant.infer.findings import quoting
from assistant.infer.posts.moderator_posts import ModeratorPost
from assistant.infer.posts.statements import ENDINGS
from assistant.infer.timeline.deaths import Lives
from assistant.model.post import Post

_ENOUGH = 5
_RECENT_NOTICES = 50
"""A night has fewer of the moderators' posts than this."""
_NIGHT = timedelta(hours=16)
"""A silence after a day's end that is long enough to have been a night."""
_LONG_SILENCE = timedelta(hours=36)
_VOTES_THAT_REOPEN = 8
"""After this many votes with no night between, what looked like a day's end was none."""


@dataclass(eq=False)
class DayStart:
    number: int
    start: Post
    why: str
    is_named: bool = False
    """The moderator gave its number."""
    is_sure: bool = True
    notices: list[ModeratorPost] = field(default_factory=list)
    """From its start to the next day's, which is left out."""


def find_days(lives: Lives) -> list[DayStart]:
    first = _first_day(lives)
    if first is None:
        return []
    days = [first]
    for notice in lives.notices:
        if notice.number < first.start.number:
            continue
        day = days[-1]
        if notice.post is not day.start and (signs := _signs(lives, day, notice)):
            days.append(_next_day(lives, day, notice, signs))
        days[-1].notices.append(notice)
    return days


def _first_day(lives: Lives) -> DayStart | None:
    people, notices = lives.people, lives.notices
    voted = people.first_vote
    drafted = next((notice for notice in notices if notice.draft("dawn") and notice.day), None)
    # Our drafts may have been taken up only after some days were run by hand.
    if drafted and drafted.day and (drafted.day == 1 or drafted.number <= voted):
        return DayStart(drafted.day, drafted.post, quoting(drafted.post, drafted.said[0].text), is_named=True)
    if (late := people.late_dawn()) and late.headed:
        return DayStart(late.headed, late.post, f"Post {late.number} announces it.", is_named=True)
    counted = next((n for n in notices if n.number > voted and (n.has_votes or n.says(*ENDINGS))), None)
    early = [n for n in notices if counted is None or n.number < counted.number]
    told = [n for n in early if n.day == 1 or (n.says("dawn") and not n.day)]
    if told := [n for n in told if n.post is not people.activity.posts[0]] or told:
        return DayStart(1, told[0].post, f"Post {told[0].number} announces it.", True)
    if not people.activity.between(voted - 1, voted + 1):
        return None
    start = next((n.post for n in reversed(notices) if n.number < voted), people.activity.posts[0])
    is_late = people.activity.posts[0].number > 1
    number = next((n.day for n in notices[:3] if n.day and n.has_votes), 1) if is_late else 1
    return DayStart(number, start, f"The first vote follows, in post {voted}.")


def dusk_of(lives: Lives, notices: Sequence[ModeratorPost], until: ModeratorPost | None = None) -> ModeratorPost | None:
    """The first of these posts that ends the day, unless nobody died of it and play went on as before."""
    dusk = None
    for notice in (*notices, until) if until else notices:
        is_doubtful = dusk and not dusk.drafts and not lives.deaths_in(dusk) and not (notice is until and notice.day)
        if dusk and is_doubtful and lives.votes_between(dusk.number, notice.number) > _VOTES_THAT_REOPEN:
            dusk = None
        if not dusk and notice is not until and lives.ending(notice):
            dusk = notice
    return dusk


def _signs(lives: Lives, day: DayStart, notice: ModeratorPost) -> list[str]:
    """What says that this post starts a day; nothing, unless that is enough."""
    if notice.drafts:
        return [quoting(notice.post, str(notice.drafts[-1][0]))] if (notice.day or 0) > day.number else []
    if notice.number > lives.end:
        return []
    dusk = dusk_of(lives, [each for each in day.notices[-_RECENT_NOTICES:] if each.post is not day.start], notice)
    counts = [each for each in day.notices if each.votes and (not dusk or each.number <= dusk.number)]
    silence = _silence(lives, notice, dusk)
    is_quiet = silence >= (_NIGHT if dusk else _LONG_SILENCE)
    is_named = day.number < (notice.day or 0) <= day.number + 2
    deaths = [said.kind for said in lives.deaths_in(notice) if said.kind != "eliminate"]
    by_night = "night-kill" in deaths or notice.says("no-death")
    if lives.ending(notice) and not is_named and not (by_night and is_quiet):
        return []
    if not dusk and not is_named and not lives.votes_between(day.start.number, notice.number):
        return []
    size = min((each.alive or len(each.votes) for each in counts[-3:] if each.is_full), default=0)
    size -= sum(
        said.kind == "kill" for each in (*day.notices[-3:], notice) for said in lives.deaths_in(each) if not dusk
    )
    now = notice.alive or (len(notice.votes) if notice.is_full else None)
    signs = {
        f"it names Day {notice.day}": is_named * (3 if notice.votes else 5),
        f"it mentions Day {day.number + 1}": not is_named and day.number + 1 in notice.mentions and is_quiet,
        f"it is headed Day {day.number + 1}": 2 * (not is_named and notice.headed == day.number + 1),
        "the day before has ended": 2 * bool(dusk),
        f"it follows {silence // timedelta(hours=1)} quiet hours": 2 * is_quiet,
        "it tells of the night's deaths": 3 if by_night else 2 * bool(deaths and dusk),
        "it opens the day": 3 if notice.says("dawn") else bool(notice.says("morning")),
        "its count has no votes": 2 * (bool(notice.votes) and not notice.has_votes and not notice.says("reset")),
        "fewer are alive": 2 * (now is not None and now < size),
        "voting has gone on since": 2
        * bool(dusk and notice.has_votes and lives.votes_between(dusk.number, notice.number) > 3),
        "play resumes after it": (bool(dusk) or is_quiet) and _play_resumes(lives, notice),
    }
    is_old = notice.has_votes and notice.day == day.number and not signs["fewer are alive"]
    total = sum(signs.values()) - 3 * is_old - 3 * bool(notice.says("still-night") and not is_named)
    return [words for words, weight in signs.items() if weight] if total >= _ENOUGH else []


def _silence(lives: Lives, notice: ModeratorPost, dusk: ModeratorPost | None) -> timedelta:
    """Since the players last spoke; a stray post in the night does not count."""
    activity = lives.people.activity
    index = activity.index_after(notice.number - 1)
    spoken = [post for post in activity.posts[max(index - 12, 0) : index] if not lives.people.is_moderator(post.author)]
    last = spoken[-1] if spoken else notice.post
    if dusk and sum(post.number > dusk.number for post in spoken) <= 3 and dusk.number < last.number:
        last = dusk.post
    then, now = last.time, notice.post.time
    return now.replace(tzinfo=None) - then.replace(tzinfo=None) if then and now else timedelta(0)


def _play_resumes(lives: Lives, notice: ModeratorPost) -> bool:
    activity = lives.people.activity
    speakers = set()
    for post in activity.posts[activity.index_after(notice.number) :][:30]:
        if lives.people.is_moderator(post.author):
            break
        speakers.add(post.author)
        if len(speakers) > 2 or post.id in activity.commands:
            return True
    return False


def _next_day(lives: Lives, day: DayStart, notice: ModeratorPost, signs: list[str]) -> DayStart:
    is_named = (notice.day or 0) > day.number and (bool(notice.drafts) or (notice.day or 0) <= day.number + 2)
    number = notice.day if notice.day and is_named else day.number + 1
    why = signs[0] if notice.drafts else f"Post {notice.number}: {'; '.join(signs)}."
    start = _earlier_start(lives, day, notice) if notice.has_votes or notice.draft("count", "signups") else None
    if start is None:
        return DayStart(number, notice.post, why, is_named)
    cut = day.notices.index(start)
    moved, day.notices = day.notices[cut:], day.notices[:cut]
    return DayStart(number, start.post, f"{why} Its votes follow post {start.number}.", is_named, notices=moved)


def _earlier_start(lives: Lives, day: DayStart, count: ModeratorPost) -> ModeratorPost | None:
    """A count with votes in it comes after the dawn: that was the post after the longest silence since the dusk."""
    later = [each for each in day.notices if each.post is not day.start]
    since = dusk_of(lives, later) or next((each for each in reversed(later) if each.has_votes), None)
    between = [each for each in later if since is None or each.number >= since.number]
    voted = [each for each in between if lives.votes_between(each.number, count.number)]
    return max(reversed(voted), key=lambda each: _silence(lives, each, None), default=None)
