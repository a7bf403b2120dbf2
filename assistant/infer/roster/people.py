"""Everybody who may be playing, and the moderators' posts read with their names.

A person is a `Seat` of their own here, so that the name matcher serves. Who shares a seat comes later.
"""

from collections.abc import Collection, Sequence

from assistant.infer.findings import NEVER
from assistant.infer.posts.moderator_posts import ModeratorPost, lines_of, read_notice
from assistant.infer.posts.participation import Participation
from assistant.infer.posts.pasted_drafts import replaced_in
from assistant.infer.posts.statements import is_name
from assistant.infer.roster.hand_made_lists import hand_made_list
from assistant.infer.roster.lists import ListedName, PlayerList, our_list, unknown_names
from assistant.model.post import Post
from assistant.model.schema.fields import MAX_NAME
from assistant.model.schema.gamefile import MAX_PLAYERS
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.model.text import same_key
from assistant.reading.moderators.planted import Planted
from assistant.reading.seats.names import Names

MAX_PEOPLE = 3 * MAX_PLAYERS
"""Names past this many, in the order in which they turn up, are taken for onlookers."""
_NEAR = 150
"""Posts before somebody's first and after their last in which a short name is still likely to mean them."""
_OPENING_POSTS = 6


class People:
    def __init__(self, activity: Participation, moderators: Collection[str], given: Sequence[str]) -> None:
        self.activity = activity
        self._hosts = {same_key(name) for name in moderators}
        self.all = [Seat(author) for author in activity.authors if not self.is_moderator(author)][:MAX_PEOPLE]
        self.names = Names(self.all)
        self._posts = self._moderators_posts()
        lines = {post: lines_of(post) for post in self._posts}
        self.given = [self._exactly(name) for name in given]
        for post in self._posts:
            for name in replaced_in(lines[post]) if "(mafiamod:" in post.last_html else []:
                self._exactly(name)
        self.list = self._find_list(lines)
        self.listed = [self.person(entry.name, self.list.ours) for entry in self.list.entries] if self.list else []
        if not (self.list and self.list.ours):
            self._add_counted(lines)
        voting = (post for post in activity.posts if post.id in activity.commands)
        self.votes = [post.number for post in voting if not self.is_moderator(post.author)]
        self.first_vote = self.votes[0] if self.votes else NEVER
        """The number of the first post in which a player votes."""
        self.notices: list[ModeratorPost] = []
        self.counts: list[ModeratorPost] = []
        self._counts_with: dict[Seat, list[ModeratorPost]] = {}
        self.read()

    def is_moderator(self, account: str) -> bool:
        return same_key(account) in self._hosts

    def _moderators_posts(self) -> list[Post]:
        posts = self.activity.posts
        planted = Planted(posts, self.is_moderator)
        return [planted.removed_from(post) for post in posts if self.is_moderator(post.author) and not post.deleted]

    def posts_of(self, person: Seat) -> list[Post]:
        return self.activity.posts_by(person.name)

    def votes_of(self, person: Seat) -> list[Post]:
        return self.activity.votes_by(person.name)

    def read(self) -> None:
        """Read the moderators' posts; a replacement whom they name is known from there on."""
        self.notices = []
        for post in self._posts:
            notice = read_notice(post, self.names, self._present(post.number))
            strangers = [said for said in notice.said if said.kind == "replace" and isinstance(said.by, str)]
            strangers = [said for said in strangers if not self.is_moderator(str(said.by))]
            for said in strangers:
                self._exactly(str(said.by))
            self.notices.append(read_notice(post, self.names, self._present(post.number)) if strangers else notice)
        self.counts, self._counts_with = self._counts_in_play(), {}
        for count in self.counts:
            for person in count.votes:
                self._counts_with.setdefault(person, []).append(count)

    def _counts_in_play(self) -> list[ModeratorPost]:
        """One that comes before any vote may have been edited in later: it must be empty, and as long as the next."""
        counts = [notice for notice in self.notices if len(notice.votes) > 1]
        later = [count for count in counts if count.drafts or count.number > self.first_vote]
        least = len(later[0].votes) if later else 0
        empty = [
            count
            for count in counts
            if not (count.drafts or count.number > self.first_vote or count.has_votes or count is self.notices[0])
            and count.day in (None, 1)
            and len(count.votes) >= least
        ]
        return sorted(empty + later, key=lambda count: count.number)

    def late_dawn(self) -> ModeratorPost | None:
        """The post that opens a thread with a later day than the first. An edited opening post names one too."""
        before = [notice for notice in self.notices if notice.number <= self.first_vote]
        dawn = next((notice for notice in reversed(before) if notice.headed), None)
        if not dawn or not dawn.headed or any(1 in (notice.day, notice.headed) for notice in before):
            return None
        named = next((notice.day for notice in self.notices[len(before) :] if notice.day), dawn.headed)
        return dawn if named - dawn.headed in (0, 1) else None

    def counts_with(self, person: Seat) -> list[ModeratorPost]:
        return self._counts_with.get(person, [])

    def arrival(self, person: Seat) -> Post | None:
        """Their first post, or the first count with them."""
        signs = self.posts_of(person)[:1] + [count.post for count in self.counts_with(person)[:1]]
        return min(signs, key=lambda post: post.number, default=None)

    def _present(self, number: int) -> list[Seat]:
        spans = ((person, self.posts_of(person)) for person in self.all)
        return [who for who, own in spans if not own or own[0].number - _NEAR <= number <= own[-1].number + _NEAR]

    def person(self, name: str, exactly: bool = False) -> Seat:
        """Whom a name in a list means: an author whose name it resembles, or else somebody new."""
        match = self.names.match(name, self.all)
        if exactly or not match.seat or match.seat is NO_ELIMINATION or self._is_other(match.seat, name):
            return self._exactly(name)
        return match.seat

    def _is_other(self, seat: Seat, name: str) -> bool:
        """One list does not name a player twice."""
        spelt = {same_key(entry.name) for entry in self.list.entries} if self.list else set()
        return same_key(name) != same_key(seat.name) and {same_key(name), same_key(seat.name)} <= spelt

    def _exactly(self, name: str) -> Seat:
        known = (person for person in self.all if same_key(name) in map(same_key, (person.name, *person.aliases)))
        if person := next(known, None):
            return person
        person = Seat(name[:MAX_NAME])
        if len(self.all) < MAX_PEOPLE:
            self.all.append(person)
            self.names.refresh()
        return person

    def _find_list(self, lines: dict[Post, list[str]]) -> PlayerList | None:
        for post in self._posts:
            if entries := our_list(lines[post], "opening", self.names):
                return PlayerList(post, entries, ours=True)
        lists = [PlayerList(post, self._players_in(lines[post])) for post in self._posts[:_OPENING_POSTS]]
        longest = max((len(each.entries) for each in lists), default=0)
        return next((each for each in lists if len(each.entries) >= max(longest - 2, 2)), None)

    def _players_in(self, lines: list[str]) -> list[ListedName]:
        return [ListedName(name) for name in hand_made_list(lines, self.names) if not self.is_moderator(name)]

    def _add_counted(self, lines: dict[Post, list[str]]) -> None:
        """Those in the counts who never posted, or whose accounts have been renamed since."""
        seen: dict[str, list[tuple[int, set[Seat]]]] = {}
        for post in self._posts:
            for name, beside in unknown_names(lines[post], self.names):
                seen.setdefault(name, []).append((post.number, beside))
        for name, rows in sorted(seen.items(), key=lambda item: -len(item[1]))[:MAX_PLAYERS]:
            match = self.names.match(name, self._present(rows[0][0]))
            like = {match.seat} if match.seat else set(match.candidates)
            # A row names no voter twice, so a likeness to another voter in it is a coincidence.
            if not self.is_moderator(name) and not self.names.whole(name) and any(like <= row for _, row in rows):
                self._exactly(name)

    def voted_for(self) -> set[Seat]:
        """Everybody who is voted for. A name that fits nobody is somebody new, if two voters spell it alike."""
        voters: dict[str, set[str]] = {}
        for post in self.activity.posts:
            if (command := self.activity.commands.get(post.id)) and command.kind == "vote":
                voters.setdefault(command.name, set()).add(post.author)
        for name, authors in voters.items():
            match = self.names.match(name, self.all)
            if len(authors) > 1 and is_name(name) and not (match.seat or match.candidates or self.is_moderator(name)):
                self._exactly(name)
        return {seat for name in voters if (seat := self.names.match(name, self.all, loosely=False).seat)}

    def merge(self, name: Seat, account: Seat) -> None:
        """The moderators know this account by another name."""
        self.all.remove(name)
        account.aliases += [name.name, *name.aliases]
        self.listed = list(dict.fromkeys(account if person is name else person for person in self.listed))
        self.given = [account if person is name else person for person in self.given]
        self.names.refresh()
