"""Players who were out before the first count that lists the living, and so stand in none."""

from collections import Counter
from collections.abc import Iterator

from assistant.infer.posts.moderator_posts import ModeratorPost
from assistant.infer.posts.statements import DEATHS, ENDINGS, is_name
from assistant.infer.roster.people import People
from assistant.model.seat import NO_ELIMINATION, Seat


def meet_the_voted_out(people: People) -> None:
    """One who led the votes at such a day's end may never have posted, and is then known by those votes alone."""
    first = next((count for count in people.counts if count.is_full), None)
    leaders = _leaders(people, first) if first and not (people.given or (people.list and people.list.ours)) else ()
    unknown = [name for name, dusk in leaders if isinstance(name, str) and not dusk.says("eliminate", "no-elimination")]
    for name in unknown:
        people.person(name, exactly=True)
    if unknown:
        people.read()


def early_exits(people: People, first: ModeratorPost) -> list[Seat]:
    """Those who led the votes at a day's end, and those who took part and are said to have died, by that count."""
    led = [who for who, _ in _leaders(people, first) if isinstance(who, Seat)]
    said_dead = (
        (said.who, notice.number)
        for notice in _in_play_until(people, first)
        for said in notice.said
        if said.kind in DEATHS and said.kind != "flip"
    )
    dead = [who for who, number in said_dead if who and any(post.number < number for post in people.posts_of(who))]
    return [
        who for who in dict.fromkeys(led + dead) if not any(n.number > first.number for n in people.counts_with(who))
    ]


def _in_play_until(people: People, first: ModeratorPost) -> list[ModeratorPost]:
    return [notice for notice in people.notices if people.first_vote < notice.number <= first.number]


def _leaders(people: People, first: ModeratorPost) -> Iterator[tuple[Seat | str, ModeratorPost]]:
    """At each day's end, whom most players last voted for: as typed, if that is nobody whom we know."""
    activity, since = people.activity, -1
    for dusk in (notice for notice in _in_play_until(people, first) if notice.says(*ENDINGS)):
        votes = (post for post in activity.between(since, dusk.number) if post.id in activity.commands)
        typed = {post.author: activity.commands[post.id].name for post in votes if not people.is_moderator(post.author)}
        since = dusk.number
        for leader, size in Counter(_meant(people, name) for name in typed.values()).most_common(1):
            if leader and leader is not NO_ELIMINATION and size > 1:
                yield leader, dusk


def _meant(people: People, typed: str) -> Seat | str | None:
    match = people.names.match(typed, people.all)
    is_new = not match.candidates and is_name(typed) and not people.is_moderator(typed)
    return match.seat or (typed if is_new else None)
