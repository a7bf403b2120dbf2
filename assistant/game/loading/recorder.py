"""Keeping the record in step with the forum, in as few requests as will lose nothing."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from assistant.forums.addresses import site
from assistant.forums.errors import BoardClosed, TemporaryError
from assistant.forums.http.client import Client
from assistant.forums.http.hosts import MAX_RETRY_AFTER, MAX_WAIT
from assistant.forums.sources.live import Reading, read_live, reread_page
from assistant.forums.stable import same_text
from assistant.game.loading.expected_edits import expected_at
from assistant.game.loading.quoted import quoted_ids
from assistant.game.loading.stored import links_of, stored_head
from assistant.model.errors import StorageError, ThreadError
from assistant.model.plumbing.clock import Clock
from assistant.model.post import Progress
from assistant.model.schema.gamefile import GameFile
from assistant.model.text import in_words
from assistant.store.database import Store
from assistant.store.threads import Head, all_heads, head_of, last_post_seen, load_posts, positions_of, shown_ids
from assistant.store.writing import Overtaken, keep, keep_first, note_unread

ATTEMPTS = 4
"""Readings that other processes or deletions may spoil before a refresh gives up."""
SWEEP_EVERY = timedelta(minutes=5)
RECENT = 100
"""Posts. Two sweeps in three go round these, and the third round the whole thread."""
QUOTED_PAGES = 3
"""How many pages with a post that the tally quotes are reread at each sweep, besides its own."""
LEFT_AFTER = timedelta(hours=6)
"""A thread that has a successor, and no post for this long, has been left by the players."""
LEFT_READ_EVERY = timedelta(minutes=10)


def client_for(path: Path, file: GameFile, clock: Clock, *, ask: bool, password: str | None = None) -> Client:
    cookies = path.parent / Path(file.cookies.replace("\\", "/")).expanduser() if file.cookies else None
    return Client(clock, login=file.login, cookies=cookies, password=password, zone=file.zone, ask=ask)


class Recorder:
    """Each method stores all that it read, or raises `ThreadError` or `StorageError` and stores none of it."""

    def __init__(self, store: Store, link: str, client: Client, progress: Progress | None = None) -> None:
        self._store = store
        self._link = link
        self._client = client
        self._progress = progress
        self._fresh_from = sys.maxsize
        """The position from which this recorder has read the thread to its end."""

    def refresh(self, start: int | None = None) -> int:
        """Read from a position, or else the last page, to the end. Returns the position at which it did begin."""
        with self._staying_away():
            for _ in range(ATTEMPTS):
                with suppress(Overtaken):
                    head = head_of(self._store, self._link)
                    first = self._continue(head, start) if head else self._begin()
                    self._fresh_from = min(self._fresh_from, first)
                    return first
        raise TemporaryError(f"{self._store.path}: The thread kept changing while it was read. Try again.")

    def note_unread(self) -> None:
        """It has failed, while other threads of the game were read."""
        if head := head_of(self._store, self._link):
            note_unread(self._store, head)

    def may_wait(self) -> bool:
        """Whether it has long been silent, and was read lately."""
        head, now = head_of(self._store, self._link), self._client.clock.now()
        if not head or abs(now - head.read_at) >= LEFT_READ_EVERY:
            return False
        seen = last_post_seen(self._store, head)
        return bool(seen and now - seen >= LEFT_AFTER) and expected_at(self._store, head, now) is None

    def sweep(self) -> None:
        """Now and then reread one earlier page, since many edits leave no mark, and a few that the tally quotes."""
        self._sweep_thread()
        self._sweep_quoted()

    def reread_quoted(self, start: int = 0, most: int = sys.maxsize) -> int:
        """Reread the pages with posts that the tally quotes, from a position on. Returns where to go on next time."""
        done = start
        for position in positions_of(self._store, stored_head(self._store, self._link), quoted_ids(self._store)):
            head = stored_head(self._store, self._link)
            if not done <= position < min(self._fresh_from, head.shown):
                continue
            if not most:
                return position
            with self._staying_away():
                done = self._reread_page(head, position)
            most -= 1
        return 0

    def _sweep_quoted(self) -> None:
        if not quoted_ids(self._store):
            return
        name, now = f"quoted sweep {stored_head(self._store, self._link).key}", self._client.clock.now()
        mark = self._store.mark(name)
        if mark and abs(now - datetime.fromisoformat(mark["at"])) < SWEEP_EVERY:
            return
        position = mark["position"] if mark else 0
        with suppress(ThreadError):  # The news is in, and a later sweep will do as well.
            position = self.reread_quoted(position, QUOTED_PAGES)
        self._store.set_mark(name, {"at": now.isoformat(), "position": position})

    def _sweep_thread(self) -> None:
        head, now = stored_head(self._store, self._link), self._client.clock.now()
        if (expected := expected_at(self._store, head, now)) is not None:
            with suppress(ThreadError), self._staying_away():
                self._reread_page(head, min(expected, head.shown - 1))
            return
        name = f"sweep {head.key}"
        mark = self._store.mark(name) or {"at": None, "turn": 0}
        if mark["at"] and abs(now - datetime.fromisoformat(mark["at"])) < SWEEP_EVERY:
            return
        circuit, floor = ("whole", 0) if mark["turn"] % 3 == 2 else ("recent", max(head.shown - RECENT, 0))
        position = mark.get(circuit, -1)
        if mark["at"]:
            with suppress(ThreadError), self._staying_away():  # The news is in, and a later sweep will do as well.
                mark[circuit] = self._reread_page(head, position if floor <= position < head.shown else floor)
            mark["turn"] += 1
        self._store.set_mark(name, {**mark, "at": now.isoformat()})

    def _reread_page(self, head: Head, position: int) -> int:
        """Returns the position after that page."""
        page = reread_page(head.address, self._client, position, partial(shown_ids, self._store, head))
        end = page.first + len(page.posts)
        if _ids(page) == shown_ids(self._store, head, page.first, end):
            with suppress(Overtaken):
                keep(self._store, head, self._link, page, to_end=False)
        else:
            self.refresh(page.first)
        return end

    def _begin(self) -> int:
        """A link that is new to us may still lead into a thread that is not."""
        reading = read_live(self._link, self._client, progress=self._progress)
        head = next((head for head in all_heads(self._store) if self._is_same_thread(head, reading)), None)
        if head:
            keep(self._store, head, self._link, self._confirmed(head, reading))
        else:
            keep_first(self._store, self._link, reading)
        return 0

    def _is_same_thread(self, head: Head, reading: Reading) -> bool:
        """By its address, or by its posts where the forum has moved or the title in the address has changed."""
        stored, shown = load_posts(self._store, head), {post.id: post for post in reading.posts}
        pairs = [(post, shown[post.id]) for post in stored if post.id in shown]
        if site(head.url) == site(reading.url) and pairs and (head.url == reading.url or pairs[0][0] is stored[0]):
            return True
        alike = sum(old.author == new.author and same_text(old.last_html, new.html) for old, new in pairs)
        return alike * 2 > len(stored)

    def _continue(self, head: Head, start: int | None) -> int:
        last = head.shown - 1
        reading = self._to_the_end(head, last if start is None else min(start, last))
        if reading.first == 0 and set(_ids(reading)).isdisjoint(shown_ids(self._store, head, 0, head.shown)):
            # The forum has given every post a new id. Beside the old ones, each vote would be there twice.
            keep_first(self._store, self._link, reading, instead_of=head)
            return 0
        reading = self._confirmed(head, reading)
        keep(self._store, head, self._link, reading)
        return reading.first

    def _to_the_end(self, head: Head, start: int) -> Reading:
        """A reading that joins the record: after a deletion, it goes back until the posts are where they were."""
        step, stop = 1, None
        while True:
            reading = read_live(head.address, self._client, start=start, stop=stop, progress=self._progress)
            if reading.first and shown_ids(self._store, head, reading.first, reading.first + 1) != _ids(reading)[:1]:
                start = max(min(start, reading.first) - step, 0)
                step, stop = max(step * 2, len(reading.posts)), start + 1
            elif stop is None:
                return reading
            else:
                stop = None

    def _confirmed(self, head: Head, reading: Reading) -> Reading:
        """A post is deleted only if two readings in a row lack it: a forum's cache may serve an old page."""
        missed: set[str] = set()
        for _ in range(ATTEMPTS):
            missing = set(shown_ids(self._store, head, reading.first, head.shown)).difference(_ids(reading))
            if missing <= missed:
                return reading
            missed, reading = missing, self._to_the_end(head._replace(address=reading.address), reading.first)
        raise TemporaryError(f"{head.url}: posts kept coming and going while they were read. Try again.")

    @contextmanager
    def _staying_away(self) -> Iterator[None]:
        """A long `Retry-After` is kept in the store, since under cron each poll is a new process."""
        name, now = f"away from {site(self._link)}", self._client.clock.now
        until = self._store.mark(name)
        left = datetime.fromisoformat(until) - now() if until else timedelta()
        if 0 < left.total_seconds() <= MAX_RETRY_AFTER:
            raise BoardClosed(f"{site(self._link)}: the forum asked us to stay away, for {in_words(left, 2)} more.")
        try:
            yield
        except TemporaryError as trouble:
            if trouble.retry_after and trouble.retry_after > MAX_WAIT:
                with suppress(StorageError):
                    self._store.set_mark(name, (now() + timedelta(seconds=trouble.retry_after)).isoformat())
            raise


class Recorders:
    """For all the threads of a game."""

    def __init__(self, store: Store, file: GameFile, client: Client, progress: Progress | None = None) -> None:
        self._each = [Recorder(store, link, client, progress) for link in links_of(file)]
        kinds = [False, *(thread.voting for thread in file.threads)]
        self._succeeded = [each for index, each in enumerate(self._each) if kinds[index] in kinds[index + 1 :]]
        self._asked = self._each

    def refresh(self, starts: Sequence[int] | None = None) -> tuple[int, ...]:
        """Returns the position from which each was read."""
        self._asked = self._each
        return tuple(self._refreshed(self._each, starts))

    def refresh_if(self, has_news: Callable[[], bool]) -> tuple[int, ...]:
        """The threads that the players have left wait, unless the game has news once the others are read."""
        left = [each for each in self._succeeded if each.may_wait()]
        self._asked = [each for each in self._each if each not in left]
        firsts = dict(zip(self._asked, self._refreshed(self._asked), strict=True))
        if left and has_news():
            self._asked = self._each
            firsts |= zip(left, self._refreshed(left), strict=True)
        return tuple(firsts.get(each, sys.maxsize) for each in self._each)

    def sweep(self) -> None:
        for recorder in self._asked:
            recorder.sweep()

    def reread_quoted(self) -> None:
        for recorder in self._each:
            recorder.reread_quoted()

    def _refreshed(self, recorders: list[Recorder], starts: Sequence[int] | None = None) -> list[int]:
        """A thread that fails keeps no other from being read. Its failure is raised at the end."""
        firsts = []
        troubles: dict[Recorder, ThreadError] = {}
        for index, recorder in enumerate(recorders):
            try:
                firsts.append(recorder.refresh(starts[index] if starts else None))
            except ThreadError as trouble:
                troubles[recorder] = trouble
        # Where all of them fail, the stored posts are still those of one moment, and none is missing among them.
        if firsts or len(recorders) < len(self._asked):
            for recorder in troubles:
                recorder.note_unread()
        if troubles:
            raise next(iter(troubles.values()))
        return firsts


def _ids(reading: Reading) -> list[str]:
    return [post.id for post in reading.posts]
