"""One queue for each forum, shared by every game and thread of the process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from weakref import WeakKeyDictionary, proxy

from protego import Protego

from assistant.forums.addresses import is_loopback, site
from assistant.forums.errors import BoardClosed
from assistant.model.plumbing.clock import Clock

PAUSE = 1.0
"""Seconds from one answer to the next request, unless robots.txt asks for more."""
MAX_PAUSE = 120.0
MAX_WAIT = 30.0
"""The longest `Retry-After` that we sit out. A longer one ends this reading, and holds for later ones."""
MAX_RETRY_AFTER = 86_400.0


class Host:
    def __init__(self, clock: Clock, loopback: bool) -> None:
        self._clock = proxy(clock)  # Or the table of hosts would keep every replaced clock alive.
        self._loopback = loopback
        self._turn = threading.Lock()
        self._answered_at: datetime | None = None
        self._closed_until: datetime | None = None
        self.crawl_delay = 0.0
        self.robots_lock = threading.Lock()
        self.robots: tuple[Protego, datetime] | None = None
        """The rules, and when they were read."""

    @contextmanager
    def turn(self, url: str) -> Iterator[None]:
        """Wait until nobody else is asking this host, and it has had its rest."""
        with self._turn:
            now = self._clock.now()
            closed = (self._closed_until - now).total_seconds() if self._closed_until else 0
            if closed > MAX_WAIT:
                raise BoardClosed(f"{url}: the forum asked us to stay away; {closed:.0f} seconds are left.", closed)
            pause = 0 if self._loopback else min(max(PAUSE, self.crawl_delay), MAX_PAUSE)
            rested = max((now - self._answered_at).total_seconds(), 0) if self._answered_at else pause
            if (wait := max(closed, pause - rested)) > 0:
                self._clock.sleep(wait)
            try:
                yield
            finally:
                self._answered_at = self._clock.now()

    def stay_away(self, seconds: float) -> None:
        self._closed_until = self._clock.now() + timedelta(seconds=seconds)


_REAL = Clock()
_hosts: WeakKeyDictionary[Clock, dict[str, Host]] = WeakKeyDictionary()
_lock = threading.Lock()


def host_of(url: str, clock: Clock) -> Host:
    """All real clocks tell one time. A replaced clock has queues of its own, since its time means nothing to others."""
    with _lock:
        clock = _REAL if type(clock) is Clock else clock
        return _hosts.setdefault(clock, {}).setdefault(site(url), Host(clock, is_loopback(url)))
