"""Accounts that were renamed after the game: their posts have the new name, and the counts the old."""

from assistant.infer.posts.moderator_posts import ModeratorPost
from assistant.infer.roster.people import People
from assistant.model.post import Post
from assistant.model.seat import Seat

_LEAST_POSTS = 3


def join_renamed(people: People) -> dict[Seat, str]:
    """Join each name that never posts to an author whom the counts never name. Returns the evidence."""
    counts = {person: people.counts_with(person) for person in people.all}
    silent = [person for person in people.all if counts[person] and not people.posts_of(person)]
    unnamed = [
        person
        for person in people.all
        if len(people.posts_of(person)) >= _LEAST_POSTS and people.votes_of(person) and len(counts[person]) < 2
    ]
    pairs = [(_agreement(people, name, counts[name], account), name, account) for name in silent for account in unnamed]
    why: dict[Seat, str] = {}
    for agreed, name, account in sorted(pairs, key=lambda pair: -pair[0]):
        if agreed > 0 and account not in why and name in people.all:
            why[account] = f'The counts say "{name.name}", who never posts, where {account.name} has voted.'
            people.merge(name, account)
    if why:
        people.read()
    return why


def _agreement(people: People, name: Seat, counts: list[ModeratorPost], account: Seat) -> int:
    """The counts that have this name on the account's latest vote, less those that have it on another."""
    votes = people.votes_of(account)
    succeeds = any(said.who is account and said.by is name for notice in people.notices for said in notice.said)
    if succeeds or any(account in count.votes for count in counts):
        return 0
    score = 0
    for count in counts:
        last = next((post for post in reversed(votes) if post.number < count.number), None)
        if count.votes[name]:
            score += 2 if last and _target(people, last, count) is count.votes[name] else -1
    return score


def _target(people: People, vote: Post, count: ModeratorPost) -> Seat | None:
    return people.names.match(people.activity.commands[vote.id].name, count.votes).seat
