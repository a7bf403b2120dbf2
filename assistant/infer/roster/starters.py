"""Who held the seats at the start: by the first count, or the list of players, or failing both by who takes part."""

from itertools import takewhile

from assistant.infer.findings import GIVEN, NEVER
from assistant.infer.posts.moderator_posts import ModeratorPost
from assistant.infer.posts.statements import DEATHS, ENDINGS
from assistant.infer.roster.early_exits import early_exits
from assistant.infer.roster.lists import our_list
from assistant.infer.roster.people import People
from assistant.infer.roster.replacements import Handover, first_holders
from assistant.model.seat import Seat


def find_starters(people: People, told: list[Handover], size: int | None) -> tuple[list[Seat], str]:
    """With the evidence, which is empty if they are merely those who take part. `size` is the setup's, if any."""
    if people.given:
        return first_holders(people.given, told), GIVEN
    early, listed = people.counts[:3], first_holders(_listed_alive(people), told)
    most = max((len(count.votes) for count in early), default=0)
    first = next((count for count in early if count.is_full and len(count.votes) >= most - 1), None)
    # A list is edited as the game goes on, so a count is the better witness, unless the list is ours.
    is_long = len(listed) >= max((count.alive or most for count in early), default=0)
    if people.list and (people.list.ours or len(listed) == size or (not first and is_long)):
        players, why = listed, f"In the list of players in post {people.list.post.number}."
    elif first:
        players, why = _in_count(people, first, told), f"In the count in post {first.number}, or one near it."
        players += [who for who in first_holders(early_exits(people, first), told, first.number) if who not in players]
        players += _early_voters(people, players, first, told)
    else:
        players, why = _taking_part(people, told), ""
    order = {person: place for place, person in enumerate(_our_order(people, told) or listed)}
    return sorted(players, key=lambda person: order.get(person, len(order))), why


def _listed_alive(people: People) -> list[Seat]:
    """A thread that opens with a later day may list those too who died before it."""
    dawn = people.late_dawn()
    before = [notice for notice in people.notices if dawn and notice.number <= dawn.number]
    dead = {said.who for notice in before for said in notice.said if said.kind in DEATHS}
    return [who for who in people.listed if who not in dead or people.votes_of(who)]


def _our_order(people: People, told: list[Handover]) -> list[Seat]:
    """An opening post that was drafted again has the dead last; our last post and first dawn do not."""
    if end := next((notice for notice in people.notices if notice.draft("end")), None):
        entries = our_list(end.lines, "end", people.names, len(people.listed))
        return first_holders([who for entry in entries for who in people.names.whole(entry.name)], told)
    dawn = next((notice for notice in people.notices if notice.draft("dawn") and notice.day == 1), None)
    return first_holders(list(dawn.votes), told, dawn.number) if dawn else []


def _in_count(people: People, first: ModeratorPost, told: list[Handover]) -> list[Seat]:
    """The first count may miss somebody, whom the next ones have beside all the others."""
    players = first_holders(list(first.votes), told, first.number)
    for count in people.counts[: people.counts.index(first) + 4]:
        others = first_holders(list(count.votes), told, count.number)
        if set(players) < set(others) and len(others) <= (count.alive or NEVER):
            players = others
    return players


def _early_voters(people: People, players: list[Seat], first: ModeratorPost, told: list[Handover]) -> list[Seat]:
    """Those who died before the first count that could be read, as far as the list or the number alive has room."""
    stated = next((notice.alive for notice in people.notices[1:] if notice.alive and notice.number <= first.number), 0)
    listed = first_holders(people.listed, told)
    voters = [who for who in people.all if any(post.number < first.number for post in people.votes_of(who))]
    extra = [who for who in first_holders(voters, told, first.number) if who not in players]
    extra = [who for who in extra if who in listed or (stated and len(people.posts_of(who)) > 2)]
    extra.sort(key=lambda who: (who not in listed, -len(people.posts_of(who))))
    return extra[: max((stated or len(listed)) - len(players), 0)]


def _taking_part(people: People, told: list[Handover]) -> list[Seat]:
    """Those who post on the first day, vote or are voted for, as far as the moderator's number alive goes."""
    in_play = [notice for notice in people.notices if notice.number > people.first_vote]
    dusk = next((notice.number for notice in in_play if notice.says("win", *ENDINGS)), NEVER)
    end = next((notice.number for notice in in_play if notice.says("win")), NEVER)
    dawns = [notice for notice in people.notices if notice.day == 1 and notice.number <= people.first_vote]
    is_game = people.first_vote < NEVER or bool(dawns)
    voted = people.voted_for()
    playing = [
        person
        for person in people.all
        if person in voted
        or people.counts_with(person)
        or any(post.number < end for post in people.votes_of(person))
        or (is_game and any(post.number < dusk for post in people.posts_of(person)))
    ]
    playing.sort(key=lambda person: post.number if (post := people.arrival(person)) else NEVER)
    first_day = takewhile(lambda notice: (notice.day or 1) == 1 and not notice.says(*DEATHS), in_play)
    return first_holders(playing, told)[: next((each.alive for each in (*dawns, *first_day) if each.alive), None)]
