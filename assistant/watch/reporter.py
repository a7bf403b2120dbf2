"""What one game's watch says about itself, and getting its alerts out, even when the store has failed."""

from collections.abc import Callable, Iterable
from pathlib import Path

from assistant.model.advice import Advice
from assistant.model.errors import MafiamodError, StorageError
from assistant.model.schema.gamefile import GameFile
from assistant.store import ledger
from assistant.store.database import Store
from assistant.watch.health import Health, failure_alert, note_health
from assistant.watch.locks import turn_at
from assistant.watch.sending import Delivery, deliver, harmless, send


class Reporter:
    def __init__(self, path: Path, store: Store, warn: Callable[[str], None]) -> None:
        self.health = Health()
        self.undelivered: tuple[Delivery, ...] = ()
        self._path = path
        self._store = store
        self._warn = warn
        self._warned: dict[str, set[str]] = {}
        self._alerted = False
        """The moderator has been told of a failure that the store could not record."""
        self._down: dict[int, Delivery] = {}
        """The destinations that have failed in this poll, by number."""

    def begin(self) -> None:
        self._down = {}

    def warn(self, about: str, warnings: Iterable[str]) -> None:
        """Say those that were not among the last ones on this subject."""
        now = list(dict.fromkeys(warnings))
        for warning in now:
            if warning not in self._warned.get(about, ()):
                self._warn(f"{self._path.name}: {warning}" if self._path.stem not in warning else warning)
        self._warned[about] = set(now)

    def deliver(self, file: GameFile) -> None:
        if ledger.waiting(self._store):
            with turn_at(self._path, "alerts") as ours:
                failed = deliver(self._store, file, self._down) if ours else []
            self._down |= {each.destination.number: each for each in failed}
        self.undelivered = tuple(self._down.values())
        kept = "Alerts to destination {0.number} ({0.address}) are kept for later. {1}"
        self.warn("alerts", (kept.format(*each) for each in self.undelivered))

    def conclude(self, file: GameFile | None, troubles: list[MafiamodError]) -> None:
        """Count a poll as good or failed. `file` is None if it has never been read, and may not be a game at all."""
        failures = None
        if file:
            try:
                failures = note_health(self._store, file, next(iter(troubles), None), self._alerted)
                self._alerted = False
                self.deliver(file)
            except StorageError as trouble:
                troubles = [*troubles, trouble]
        if failures is None:
            failures = self.health.failures + 1
            self._alert_past_the_store(file, failure_alert(troubles[0], failures))
        self.warn("troubles", map(str, troubles))
        if self.health.error and not troubles:
            self._warn(f"{self._path.name}: The watch has recovered.")
        self.health = Health(Advice.of(troubles[0]), max(failures, 1), troubles[0].exit_code) if troubles else Health()

    def report_gone(self, file: GameFile | None, trouble: MafiamodError) -> None:
        """The game file is not there, so nothing is written. A game that was put away whole needs no alert."""
        failures = self.health.failures + 1
        is_put_away = self._path.parent.is_dir() and not self._store.path.exists()
        if not is_put_away:
            self._alert_past_the_store(file, failure_alert(trouble, failures))
        self.warn("troubles", [str(trouble)])
        self.health = Health(Advice.of(trouble), failures, trouble.exit_code)

    def _alert_past_the_store(self, file: GameFile | None, words: str) -> None:
        if file and words and not self._alerted:
            problems = [send(alert.url, harmless(file.title), words) for alert in file.alerts if "failure" in alert.on]
            self._alerted = None in problems
