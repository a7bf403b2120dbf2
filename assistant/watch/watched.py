"""One game's poll, from its file and its forum to its alerts and drafts.

No `Game` is kept from one poll to the next, so that many games fit in little memory. A poll that finds nothing
does not even load the posts.
"""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from assistant.forums.http.client import Client
from assistant.game.finished_days import rewritten
from assistant.game.game import Game
from assistant.game.in_use import in_use
from assistant.game.loading.changes import is_live, posts_fingerprint
from assistant.game.loading.recorder import Recorders, client_for
from assistant.game.loading.rereading import forget_reread
from assistant.game.loading.source import prepare_folder, saved_game
from assistant.game.loading.stored import NothingStored, link_of, links_of, pinned, stored_game, stored_head
from assistant.game.loading.topics import read_topics
from assistant.game.manage.putting_away import is_archived
from assistant.game.offers.records import private_fingerprint, topic_records
from assistant.gamefile.load import loads, read_bytes
from assistant.model.advice import Advice
from assistant.model.errors import InputError, MafiamodError, ThreadError
from assistant.model.plumbing.clock import Clock
from assistant.model.post import Progress
from assistant.model.schema.gamefile import GameFile
from assistant.model.text import decode
from assistant.rules.roster import Roster
from assistant.store.database import Store, digest
from assistant.store.threads import head_of
from assistant.watch import clock_faults, memory, pace, review
from assistant.watch.health import Health
from assistant.watch.locks import turn_at
from assistant.watch.losses import report_losses
from assistant.watch.publishing import Polled
from assistant.watch.reporter import Reporter
from assistant.watch.showing import Beat

ARCHIVED = "This game is archived, so its thread is not read and no alert is sent. Bring it back at the desk."


class Settings(NamedTuple):
    clock: Clock
    every: float
    say: Callable[[str], None]
    warn: Callable[[str], None]
    after_poll: Callable[[Game], None] | None
    publish: Callable[[Polled], None] | None = None
    on_public_reading: Callable[[Path], None] | None = None


class Watched:
    def __init__(self, path: Path, settings: Settings, progress: Progress) -> None:
        self.path = path
        self.settings = settings
        self._progress = progress
        self._retired = False
        self._store = Store(path)
        self._voice = Reporter(path, self._store, settings.warn)
        self._lock = threading.RLock()
        self._data: bytes | None = None
        self._file: GameFile | None = None
        """The last good one."""
        self._file_before: GameFile | None = None
        """As it was before a change of the settings that has not been reviewed yet."""
        self._gone_file: GameFile | None = None
        """As it was before it went missing, for the alert about that."""
        self._client: tuple[Hashable, Client] | None = None
        self._review = review.Review()
        self._reviewed: Hashable = None
        """What the game was at its last whole review."""
        self._turns_left = 0
        self._forum_failures = 0
        self._beat = Beat()
        self._shown_read_at: datetime | None = None
        """Of the last reading that the tally was given."""
        self._not_published: tuple[Callable[[Polled], None], MafiamodError] | None = None
        """The publisher whose last try failed, and why."""
        self._step: clock_faults.ClockStep | None = None

    @property
    def health(self) -> Health:
        return self._voice.health._replace(undelivered=self._voice.undelivered)

    def poll(self, *, on_schedule: bool) -> Health:
        """On schedule, the forum is asked only when its turn has come. Whatever fails goes into the health."""
        with self._lock:
            if self._retired:
                return self.health
            with in_use(self.path) as is_there:
                if is_there and not self._is_archived():
                    self._poll(on_schedule)
                elif not self.path.exists():
                    self._report_gone()
            return self.health

    def _poll(self, on_schedule: bool) -> None:
        self._turns_left = self._turns_left - 1 if on_schedule else 0
        if on_schedule:
            self._beat.count_turn()
        self._voice.begin()
        troubles: list[MafiamodError] = []
        with _caught(troubles):
            self._look_for_losses(self._load_file())
        rested = self._poll_game(self._file, on_schedule, troubles) if self._file else False
        if self._file and rested and not troubles:  # Neither a failure nor a recovery.
            with _caught(troubles):
                self._voice.deliver(self._file)
        if troubles or not rested:
            self._voice.conclude(self._file, troubles)

    def _poll_game(self, file: GameFile, on_schedule: bool, troubles: list[MafiamodError]) -> bool:
        """Returns whether the forum was left alone. A step that fails is added to `troubles`, and stops no other."""
        rested = was_read = False
        with _caught(troubles):
            self._check_the_clock()
            was_read = self._poll_forum(file, on_schedule) if is_live(file) else self._poll_files(file)
            rested = not was_read
        with _caught(troubles):
            self._renew_tally(file, was_read=was_read, on_schedule=on_schedule)
        with _caught(troubles):
            may_ask = was_read or (self._review.awaits_topics and not self._forum_failures)
            self._follow_orders(file, may_ask=may_ask, on_schedule=on_schedule)
        return rested

    def _report_gone(self) -> None:
        """A game file that comes to this path later may be another game's, so nothing is kept of this one."""
        self._gone_file = self._file or self._gone_file
        self._file, self._file_before, self._reviewed, self._review = None, None, None, review.Review()
        try:
            read_bytes(self.path)  # Its error has the words that every command uses.
        except InputError as trouble:
            self._voice.report_gone(self._gone_file, trouble)

    def _check_the_clock(self) -> None:
        now = self.settings.clock.now()
        before = self._step.now if self._step else clock_faults.last_review(self._store)
        self._step = clock_faults.ClockStep(before or now, now, timedelta(seconds=self.settings.every))
        if self._step.went_back:
            forget_reread(self._store)
        if self._step.went_back or self._review.doubts_the_clock:
            self._reviewed = None

    def retire(self) -> None:
        """A poll that is already waiting its turn then does nothing."""
        self._retired = True
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._client:
                self._client[1].close()
            self._client = None

    def _is_archived(self) -> bool:
        archived = is_archived(self.path)
        self._voice.warn("archived", [ARCHIVED] if archived else [])
        return archived

    def _load_file(self) -> GameFile:
        try:
            data = read_bytes(self.path)
            if not self._file or data != self._data:
                file = loads(decode(data), str(self.path))
                if not self._file or _access(file) != _access(self._file):
                    self._turns_left, self._beat, self._shown_read_at = 0, Beat(), None
                if self._file and self._file.model_copy(update={"events": file.events}) != file:
                    self._file_before = self._file_before or self._file
                self._data, self._file = data, file
            return self._file
        except InputError as error:
            if not self._file:
                raise
            raise InputError(Advice.of(error).reworded("{} The last good version is still watched.")) from None

    def _look_for_losses(self, file: GameFile) -> None:
        """Before the forum is asked, which would begin a new store."""
        prepare_folder(self.path, file)
        self._voice.warn("losses", report_losses(self._store, self.path, file))

    def _poll_files(self, file: GameFile) -> bool:
        self._look(file, None)
        self._voice.deliver(file)
        self._after_poll(file)
        return True

    def _poll_forum(self, file: GameFile, on_schedule: bool) -> bool:
        """Returns whether the forum was asked."""
        fewest = pace.fewest_turns(link_of(file), self.settings.every)
        if self._beat.is_due and not self._forum_failures:
            self._turns_left = 0
        if self._turns_left > 0 and not self._forum_failures and self._is_stale(file):
            # A ruling or a deadline may call for a draft, which should not rest on an old reading.
            self._turns_left = min(self._turns_left, fewest - 1)
        if self._turns_left > 0:
            self._look(file, None)
            return False
        self._turns_left = fewest
        try:
            self._ask(file, on_schedule)
        except ThreadError as trouble:
            self._forum_failures += 1
            self._turns_left = max(pace.turns_after(trouble, self._forum_failures), fewest)
            self._look(file, None)  # A deadline passes even while the forum is down.
            raise
        self._forum_failures, self._turns_left = 0, max(self._review.turns, fewest)
        self._after_poll(file)
        return True

    def _ask(self, file: GameFile, on_schedule: bool) -> None:
        if not self._client or self._client[0] != _access(file):
            self.close()
            self._client = _access(file), client_for(self.path, file, self.settings.clock, ask=False)
        recorder = Recorders(self._store, file, self._client[1], self._progress)
        if all(head_of(self._store, link) for link in links_of(file)):
            read_from = recorder.refresh_if(lambda: not on_schedule or self._is_stale(file))
        else:
            with memory.first_reads:
                read_from = recorder.refresh()
        if self._forum_failures:  # What was made of the stored posts meanwhile is looked at again.
            self._reviewed = None
        self._look(file, read_from)
        self._voice.deliver(file)  # A long day takes minutes to reread, and the hammer must not wait for that.
        if (day := self._review.reread) and len(day.starts) == len(read_from):
            with memory.rereading(day.length):
                read_from = recorder.refresh(day.starts)
        else:
            recorder.sweep()
        self._look(file, read_from)

    def _follow_orders(self, file: GameFile, *, may_ask: bool, on_schedule: bool) -> None:
        """Read the private topics, and draft again if a dawn waits for that or anything new was sent in private."""
        last = self._review
        if last.night is None:
            return
        if may_ask and last.awaits_actions:
            self._read_topics(file, thoroughly=not on_schedule)
        if last.awaits_topics or last.private != private_fingerprint(self.path, file, last.night):
            self._reviewed = None
            self._look(file, None, topics_read=True)

    def _read_topics(self, file: GameFile, thoroughly: bool) -> None:
        """Last, and apart from the health: neither a post there nor a failure may reach an alert."""
        client = self._client[1] if self._client and self._client[0] == _access(file) else None
        read_topics(self.path, file, self.settings.clock, client, thoroughly=thoroughly, progress=self._progress)
        records = topic_records(self.path, file, Roster(file))
        words = f'A private topic cannot be read. The desk or `mafiamod topics "{self.path}"` says why.'
        self._voice.warn("topics", [words for record in records if record.trouble])

    def _version(self, file: GameFile) -> Hashable:
        with suppress(NothingStored):
            return self._data, posts_fingerprint(self.path, file)
        return None

    def _is_stale(self, file: GameFile) -> bool:
        woken = self._review.wake_at is not None and self.settings.clock.now() >= self._review.wake_at
        return woken or self._review.reread is not None or self._reviewed != self._version(file)

    def _look(self, file: GameFile, read_from: tuple[int, ...] | None, *, topics_read: bool = False) -> None:
        """Review the game if anything has changed. `read_from` is None unless the forum has just been read."""
        if not self._is_stale(file) or (version := self._version(file)) is None:
            return
        self._reviewed = None
        with turn_at(self.path, "watch") as ours, memory.one_replay:
            if ours and self.path.exists():  # It may have been deleted by hand during the reading.
                game = pinned(self._game(file)) if is_live(file) else self._game(file)
                self._review_game(game, read_from, topics_read)
                self._reviewed = version
                memory.give_back()

    def _review_game(self, game: Game, read_from: tuple[int, ...] | None, topics_read: bool) -> None:
        assert self._step
        file = game.file
        scope = str(stored_head(self._store, link_of(file)).key) if is_live(file) else digest(file.thread or "")
        self._voice.warn("thread", game.thread.warnings)
        self._warn_of_rewriting(game)
        self._review, lines = review.alert(self._store, game, scope, read_from, self._step)
        self._say(game, lines)
        self._review, lines = review.draft(self._store, game, scope, self._review, topics_read=topics_read)
        self._say(game, lines)

    def _warn_of_rewriting(self, game: Game) -> None:
        """An edit by hand cannot be refused, but it need not pass in silence."""
        old, self._file_before = self._file_before, None
        if old:
            before = replace(game, file=old.model_copy(update={"events": game.file.events}))
            where = rewritten(before, game)
            words = f"The change in the game file has rewritten {where}. If you did not mean that, change it back."
            self._voice.warn("settings", [words] if where else [])

    def _game(self, file: GameFile) -> Game:
        clock = self.settings.clock
        return stored_game(self._store, self.path, file, clock) if is_live(file) else saved_game(self.path, file, clock)

    def _say(self, game: Game, lines: list[str]) -> None:
        for line in lines:
            self.settings.say(f"{game.file.title}: {line}")

    def _after_poll(self, file: GameFile) -> None:
        if self.settings.after_poll:
            self.settings.after_poll(self._game(file))

    def _renew_tally(self, file: GameFile, *, was_read: bool, on_schedule: bool) -> None:
        """While the forum is down the tally keeps its last reading, and still gets the moderator's public rulings."""
        if not is_live(file):
            if was_read:
                self._publish(file, None)
            return
        is_turn = was_read or self._beat.is_due or not on_schedule
        if not is_turn or self._version(file) is None:
            return
        if not self._beat.may_show(self._review, on_schedule=on_schedule):
            if self._not_published and self._not_published[0] is self.settings.publish:
                raise self._not_published[1].with_traceback(None)  # Or this poll would count as a recovery.
            return
        self._beat.note_shown(self._review, pace.fewest_turns(link_of(file), self.settings.every))
        if was_read or self._shown_read_at is None:
            self._shown_read_at = stored_head(self._store, link_of(file)).read_at
            if self.settings.on_public_reading:
                self.settings.on_public_reading(self.path)
        self._publish(file, self._shown_read_at)

    def _publish(self, file: GameFile, read_at: datetime | None) -> None:
        if self.settings.publish:
            polled = Polled(self.path, self._version(file), read_at, lambda: self._game(file))
            self._not_published = None
            try:
                self.settings.publish(polled)
            except MafiamodError as trouble:
                self._not_published = self.settings.publish, trouble
                raise


def _access(file: GameFile) -> Hashable:
    return file.thread, file.threads, file.login, file.cookies, file.timezone


@contextmanager
def _caught(troubles: list[MafiamodError]) -> Iterator[None]:
    try:
        yield
    except MafiamodError as trouble:
        troubles.append(trouble)
    except Exception as fault:  # A fault of ours in one game must not end the watch of that game or of the others.
        troubles.append(MafiamodError(f"mafiamod has a fault, which is worth reporting: {fault!r}"))
