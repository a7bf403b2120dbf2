"""A game is a pure function of its posts and its game file. This is that function."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

from assistant.model.advice import Advice
from assistant.model.errors import IllegalRuling
from assistant.model.numbering import Numbering, ThreadNumber
from assistant.model.post import NOTE, Post
from assistant.model.schema import events
from assistant.model.schema.gamefile import GameFile
from assistant.model.seat import Seat
from assistant.reading.moderators.planted import Planted
from assistant.rules import rulings
from assistant.rules.day import phases
from assistant.rules.day.moderators import read_moderator
from assistant.rules.day.players import read_player
from assistant.rules.gaps import flag_gaps
from assistant.rules.mode import Mode
from assistant.rules.modes import mode_of
from assistant.rules.records import Place
from assistant.rules.state import State
from assistant.rules.timeline import Placed, place_events
from assistant.rules.unseen_edits import UnseenEdits


def replay(file: GameFile, posts: Sequence[Post], at: int | None = None) -> State:
    """The game after its last post, or after post `at`."""
    state, mode = State(file), mode_of(file.setup)
    state.numbering = Numbering(posts)
    start = file.start and state.numbering.at(file.start)
    at = at if at is None or isinstance(at, ThreadNumber) else state.numbering.at(at)
    mode.begin(state)
    first = bisect_left(posts, start, key=lambda post: post.number)
    end = len(posts) if at is None else bisect_right(posts, at, key=lambda post: post.number)
    now = max(posts[-1].number + 1 if posts else 0, start)
    ahead: defaultdict[int, list[Placed]] = defaultdict(list)
    for placed in place_events(file.events, posts):
        if placed.place.number <= (now if at is None else min(at, now)):
            ahead[min(max(placed.before, first), end)].append(placed)

    reader = _PostReader(state, mode, Planted(posts, state.roster.is_moderator))
    for index in range(first, end):
        post = posts[index]
        reader.read(post, reader.apply(ahead[index], post) if index in ahead else 0)
    reader.apply(ahead[end], None)
    reader.unseen_edits.flag_them()
    flag_gaps(state, posts, start)
    mode.finish(state)
    return state


class _PostReader:
    def __init__(self, state: State, mode: Mode, planted: Planted) -> None:
        self.state, self.mode, self.planted = state, mode, planted
        self.authors: dict[str, tuple[bool, Seat | None]] = {}
        self.unseen_edits = UnseenEdits(state)

    def apply(self, due: list[Placed], post: Post | None) -> int | None:
        """Apply the events before a post. Returns the version of the post to read, or None if it is not read."""
        state = self.state
        self.authors.clear()
        version: int | None = 0
        votes: dict[Seat, Placed] = {}
        for placed in due:
            event = placed.event
            if post and placed.place.post is post:
                if isinstance(event, events.Accept):
                    state.accepted[post.id] = event.version
                elif isinstance(event, events.Edit):
                    version, votes = min(event.version, len(post.versions) - 1), {}
                elif isinstance(event, events.Ignore):
                    version, votes = None, {}
                elif isinstance(event, events.Vote):
                    votes[state.roster[event.player]] = placed
                    continue
            if self._try(placed) and self._stands_for(event, post) and placed.place.post is post:
                version = None
        for placed in votes.values():
            if self._try(placed) and post and not state.roster.is_moderator(post.author):
                version = None
        return version

    def _stands_for(self, event: events.PostEvent, post: Post | None) -> bool:
        """A signup ruled at the player's own post is that post's reading."""
        roster = self.state.roster
        return bool(post and isinstance(event, events.Signup) and roster[event.player] is roster.held_by(post.author))

    def _try(self, placed: Placed) -> bool:
        self.state.here = placed.place
        try:
            if isinstance(placed.event, events.Vote):
                rulings.apply_vote(self.state, self.mode, placed.event)
            else:
                rulings.apply(self.state, self.mode, placed.event)
        except IllegalRuling as refusal:
            self.state.refuse(placed.position, Advice.of(refusal))
            return False
        self.unseen_edits.follow()
        if isinstance(placed.event, events.Reset):
            self.unseen_edits.reset()
        return True

    def read(self, post: Post, version: int | None) -> None:
        state = self.state
        state.here, state.last_post = Place(post.number, post), post
        if post.html.startswith(NOTE):
            return
        if post.author not in self.authors:
            self.authors[post.author] = state.roster.is_moderator(post.author), state.roster.held_by(post.author)
        moderator, seat = self.authors[post.author]
        if seat is not None:
            state.posts_by[seat].append(post)
        if moderator and version is not None:
            state.moderator_posts.append(post)
            read_moderator(state, self.mode, post, self.planted)
        if state.deadline.default_pending and (moderator or state.is_day):
            phases.start_default_deadline(state, post)
        if not moderator and version is not None and not state.over:
            self._read_player(post, seat, version)
        if self.unseen_edits.standing:
            self.unseen_edits.follow()

    def _read_player(self, post: Post, seat: Seat | None, version: int) -> None:
        """A moderator who has taken a later version of the post has ruled on its edits."""
        if post.edited and seat is not None and not version:
            with self.unseen_edits.reading(post, seat):
                read_player(self.state, self.mode, post, seat, version)
        else:
            read_player(self.state, self.mode, post, seat, version)
