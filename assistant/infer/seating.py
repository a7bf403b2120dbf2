"""The seats, and who held each when."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.infer.findings import quoting
from assistant.infer.notices import Notice
from assistant.infer.people import People
from assistant.infer.statements import DEATHS
from assistant.model.post import Post
from assistant.model.seat import Seat

_NEVER = 10**12


class Handover(NamedTuple):
    old: Seat
    new: Seat
    post: Post
    """From which it holds."""
    told: Notice | None
    why: str


@dataclass(eq=False)
class Chair:
    """One seat of the game, with all its holders."""

    first: Seat
    why: str
    handovers: list[Handover] = field(default_factory=list)

    @property
    def holders(self) -> list[Seat]:
        return [self.first, *(each.new for each in self.handovers)]

    def holder_at(self, number: float) -> Seat:
        return next((each.new for each in reversed(self.handovers) if each.post.number <= number), self.first)


class Seating:
    def __init__(self, people: People, size: int | None) -> None:
        """`size` is the number of seats, where the setup fixes it."""
        self.people, self._size = people, size
        self.counts = _counts_in_play(people)
        self.chairs: list[Chair] = []
        self.unseated: list[Seat] = []
        """Those who seem to play, and for whom no seat was found."""
        self.source = ""
        """Where the list of players is from; empty if it is merely those who vote."""
        self._listings = {person: [n for n in self.counts if person in n.votes] for person in people.all}
        told = self._told()
        self._seat_first_holders(told)
        self._hand_over(told)

    def chair_of(self, person: Seat | None, number: float = _NEVER) -> Chair | None:
        """The seat that this person holds or last held at a post, or else the one that they will."""
        theirs = [chair for chair in self.chairs if person in chair.holders]
        held = [chair for chair in theirs if self._since(chair, person) <= number]
        return max(held, key=lambda chair: self._since(chair, person)) if held else next(iter(theirs), None)

    def _since(self, chair: Chair, person: Seat | None) -> int:
        return next((each.post.number for each in chair.handovers if each.new is person), -1)

    def _arrival(self, person: Seat) -> Post | None:
        """Their first post, or the first count with them."""
        signs = self.people.posts_of(person)[:1] + [n.post for n in self._listings.get(person, [])[:1]]
        return min(signs, key=lambda post: post.number, default=None)

    def _told(self) -> list[Handover]:
        """The replacements that the moderators announce, each once."""
        people, found = self.people, dict[tuple[Seat, Seat], Handover]()
        opening = next((post.number for post in people.activity.posts if not people.is_moderator(post.author)), 0)
        # The opening posts are edited as the game goes on: they tell who replaced whom, but not when.
        for notice in sorted(people.notices, key=lambda notice: notice.number < opening):
            for said in notice.said:
                old, new = said.who, said.by
                if said.kind != "replace" or not old or not isinstance(new, Seat):
                    continue
                is_edit = notice.number < opening and not said.sure
                if not said.sure and ((old, new) in found or (is_edit and any(new in pair[1:] for pair in found))):
                    continue
                post = self._takes_effect(old, new, None if is_edit else notice.post)
                if post and (said.sure or not self._play_together(old, new, post)):
                    handover = Handover(old, new, post, notice, quoting(notice.post, said.text))
                    found[(Seat(""), new) if (old, new) in found else (old, new)] = handover
        return sorted([*found.values(), *self._in_our_list(found)], key=lambda each: each.post.number)

    def _in_our_list(self, told: dict[tuple[Seat, Seat], Handover]) -> list[Handover]:
        """Our opening post, drafted again, has "(replacing ...)" also where no replacement was posted."""
        people, found = self.people, []
        if not people.list or not people.list.ours:
            return []
        for entry, person in zip(people.list.entries, people.listed, strict=False):
            known = [piece for piece in people.names.split(entry.former, ()) if isinstance(piece, Seat)]
            names = (
                [entry.former]
                if len(known) == 1 and known[0].name == entry.former
                else re.split(", | and ", entry.former)
            )
            holders = [people.person(name, exactly=True) for name in names if name] + [person]
            for old, new in zip(holders, holders[1:], strict=False):
                if not any(each is new for _, each in told):
                    post = self._takes_effect(old, new, None) or people.activity.posts[-1]
                    found.append(Handover(old, new, post, None, quoting(people.list.post, f"replacing {old.name}")))
        return found

    def _takes_effect(self, old: Seat, new: Seat, told: Post | None) -> Post | None:
        """At the announcement, or at the newcomer's first sign of life if they were quicker."""
        if told is None:
            return self._arrival(new)
        last = max((post.number for post in self.people.posts_of(old) if post.number < told.number), default=-1)
        signs = [*self.people.posts_of(new), *(n.post for n in self._listings.get(new, []))]
        is_back = any(post.number <= last for post in self.people.votes_of(new))
        return told if is_back else min([told, *(p for p in signs if p.number > last)], key=lambda post: post.number)

    def _play_together(self, old: Seat, new: Seat, since: Post) -> bool:
        both = sum(new in n.votes for n in self._listings.get(old, []) if n.number > since.number)
        return both > 2

    def _seat_first_holders(self, told: list[Handover]) -> None:
        people = self.people
        first = next((n for n in self.counts[:3] if self._is_whole(n)), None)
        listed = _first_holders(people.listed, told, _NEVER)
        if people.given:
            players, self.source = people.given, "Given by you."
            players = _first_holders(players, told, _NEVER)
        elif people.list and (people.list.ours or not self.counts or len(listed) == self._size):
            players, self.source = listed, f"In the list of players in post {people.list.post.number}."
        elif first:
            players, self.source = (
                _first_holders(list(first.votes), told, first.number),
                f"In the count in post {first.number}.",
            )
            players = self._with_left_out(players, first, told)
        elif people.list and len(listed) >= max(n.alive or len(n.votes) for n in self.counts[:3]):
            players, self.source = listed, f"In the list of players in post {people.list.post.number}."
        else:
            players = self._voters(told)
        ours = self._our_order(told)
        order = {person: place for place, person in enumerate(ours or listed)} if not people.given else {}
        players = sorted(players, key=lambda person: order.get(person, len(order)))
        self.chairs = [Chair(person, self.source or "Votes in the thread.") for person in players]

    def _our_order(self, told: list[Handover]) -> list[Seat]:
        """An opening post that was drafted again has the dead last; the first dawn has the true order."""
        dawn = next((n for n in self.people.notices if n.draft("dawn") and n.votes), None)
        return _first_holders(list(dawn.votes), told, dawn.number) if dawn else []

    def _is_whole(self, count: Notice) -> bool:
        return count.is_full and len(count.votes) >= max(len(n.votes) for n in self.counts[:3]) - 1

    def _with_left_out(self, players: list[Seat], first: Notice, told: list[Handover]) -> list[Seat]:
        """The first count may miss somebody, whom the next ones have beside all the others."""
        for count in self.counts[: self.counts.index(first) + 4]:
            others = _first_holders(list(count.votes), told, count.number)
            if len(others) > len(players) and set(players) <= set(others) and len(others) <= (count.alive or _NEVER):
                players = others
        return players

    def _voters(self, told: list[Handover]) -> list[Seat]:
        """With no list and no whole count: those who vote or are voted for, as far as the moderator's number goes."""
        people = self.people
        end = next((n.number for n in people.notices if n.says("win") and n.number > self._first_vote), _NEVER)
        voted = {people.names.match(c.name, people.all, loosely=False).seat for c in people.activity.commands.values()}
        playing = [
            person
            for person in people.all
            if any(post.number < end for post in people.votes_of(person))
            or person in voted
            or self._listings.get(person)
        ]
        size = next((n.alive for n in people.notices if n.alive and n.number > self._first_vote), None)
        playing.sort(key=lambda person: post.number if (post := self._arrival(person)) else _NEVER)
        return _first_holders(playing, told, _NEVER)[:size]

    @property
    def _first_vote(self) -> int:
        return first_vote(self.people)

    def _hand_over(self, told: list[Handover]) -> None:
        """The told replacements, and between them those that only the counts show."""
        newcomers = [
            (post, person)
            for person in self.people.all
            if not self.chair_of(person) and self._plays(person) and (post := self._arrival(person))
        ]
        heirs = {each.new for each in told}
        steps: list[tuple[int, Handover | Seat]] = [(each.post.number, each) for each in told]
        steps += [(post.number, person) for post, person in newcomers if person not in heirs]
        for _, step in sorted(steps, key=lambda step: step[0]):
            if isinstance(step, Seat):
                self._seat_newcomer(step, told)
            elif chair := self.chair_of(step.old, step.post.number):
                if chair.holders[-1] is not step.new:
                    chair.handovers.append(step._replace(old=chair.holders[-1]))
            elif not self.chair_of(step.new) and self._plays(step.new):
                self._seat_newcomer(step.new, told)

    def _plays(self, person: Seat) -> bool:
        listings, posts = self._listings.get(person, []), self.people.posts_of(person)
        if listings:
            return bool(posts) or len(listings) > 1
        announced = any(said.by is person for n in self.people.notices for said in n.said)
        last = self.counts[-1].number if self.counts else -1
        votes = self.people.votes_of(person)
        return bool(votes) and (
            announced
            or (len(posts) > 2 and not any(n.is_full and n.number > votes[0].number for n in self.counts) and last >= 0)
        )

    def _seat_newcomer(self, person: Seat, told: list[Handover]) -> None:
        """Into the one seat whose holder left the counts as this person entered them."""
        post, listings = self._arrival(person), self._listings.get(person, [])
        entry = next((n for n in listings if n.is_full), listings[0] if listings else None)
        if not post:
            return
        gone = [chair for chair in self.chairs if self._was_left(chair, post, entry, told)]
        if gone and (entry or len(gone) == 1):
            chair = max(
                gone, key=lambda chair: self._last_sign(chair.holders[-1], entry.number if entry else post.number)
            )
            old = chair.holders[-1]
            if entry:
                why = f"The count in post {entry.number} has {person.name}, and no longer {old.name}."
                chair.handovers.append(Handover(old, person, post, None, why))
                return
        self.unseated.append(person)

    def _was_left(self, chair: Chair, post: Post, entry: Notice | None, told: list[Handover]) -> bool:
        holder, number = chair.holders[-1], entry.number if entry else post.number
        if sum(n.number >= number for n in self._listings.get(holder, [])) > 1 or (entry and holder in entry.votes):
            return False
        if any(each.old is holder and each.post.number >= post.number for each in told):
            return False
        since = self._last_sign(holder, number)
        notices = [n for n in self.people.notices if max(since, self._first_vote) <= n.number <= number]
        died = any(said.kind in DEATHS and said.who in chair.holders for n in notices for said in n.said)
        missed = sum(n.is_full and since < n.number < post.number for n in self.counts)
        return not died and missed < 2

    def _last_sign(self, person: Seat, before: int) -> int:
        taken = [each.post.number for chair in self.chairs for each in chair.handovers if each.new is person]
        return max([n.number for n in self._listings.get(person, []) if n.number < before] + taken, default=-1)


def first_vote(people: People) -> int:
    """The number of the first post in which a player votes."""
    activity = people.activity
    votes = (post for post in activity.posts if post.id in activity.commands and not people.is_moderator(post.author))
    return next((post.number for post in votes), _NEVER)


def _counts_in_play(people: People) -> list[Notice]:
    """Those in the opening posts may have been edited in at any time."""
    opening = next((post.number for post in people.activity.posts if not people.is_moderator(post.author)), _NEVER)
    start = first_vote(people)
    return [
        notice
        for notice in people.notices
        if len(notice.votes) > 1
        and (notice.drafts or notice.number > start or (notice.number > opening and not notice.has_votes))
    ]


def _first_holders(players: list[Seat], told: list[Handover], number: int) -> list[Seat]:
    """Those who first held the seats that these people hold at a post."""
    for handover in reversed(told):
        if handover.post.number <= number:
            players = [handover.old if person is handover.new else person for person in players]
    return list(dict.fromkeys(players))
