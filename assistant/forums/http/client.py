"""The one polite HTTP client: robots.txt, retries with backoff, and a login when the forum asks for one."""

import random
from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta, tzinfo
from pathlib import Path
from typing import TypeVar

from protego import Protego

from assistant.forums.addresses import origin, without_sessions
from assistant.forums.engines import ENGINES, engine_named
from assistant.forums.errors import (
    SAVE_THE_PAGES,
    BoardClosed,
    BotCheck,
    LoginRequired,
    Missing,
    Refusal,
    TemporaryError,
)
from assistant.forums.http.cookies import CookieFile
from assistant.forums.http.hosts import MAX_WAIT, host_of
from assistant.forums.http.transport import AGENT, Response, Transport
from assistant.forums.parse.page import Document
from assistant.forums.passwords import ForumAccount
from assistant.model.errors import ThreadError
from assistant.model.plumbing.clock import Clock

TIMEOUT = 30.0
ATTEMPTS = 3
BACKOFF = 1.0
"""Seconds before the second attempt, plus up to as much again by chance. It doubles for each one after."""
ROBOTS_LAST = timedelta(hours=24)
MAX_ROBOTS_BYTES = 512 * 1024
_RENEWED_COOKIES = {engine.renewed_cookie for engine in ENGINES.values() if engine.renewed_cookie}

T = TypeVar("T")


class Client:
    """Keep one for each game, so that its session lasts from poll to poll.

    `login` is the account for phpBB and SMF, and `cookies` a browser's cookie file for any engine. `zone` is that
    of the forum's clock, which dates the posts that it shows as "Today". `ask=False` never prompts for a password.
    """

    def __init__(
        self,
        clock: Clock = Clock(),  # noqa: B008 (it has no state)
        *,
        login: str | None = None,
        cookies: Path | None = None,
        password: str | None = None,
        zone: tzinfo | None = None,
        ask: bool = True,
        timeout: float = TIMEOUT,
    ) -> None:
        self.clock = clock
        self._zone = zone
        self._account = ForumAccount(login, password, ask) if login else None
        self._cookies = CookieFile(cookies, _RENEWED_COOKIES) if cookies else None
        self._transport = Transport(clock, timeout)

    @property
    def member(self) -> bool:
        """Whether the forum may know us as a member, with a member's preferences."""
        return bool(self._account or self._cookies)

    @property
    def warnings(self) -> list[str]:
        return [self._cookies.unsaved] if self._cookies and self._cookies.unsaved else []

    def close(self) -> None:
        self._transport.session.close()

    def read(self, url: str, parse: Callable[[Document], T]) -> T:
        """Fetch and parse, as one step: a page that `parse` finds cut off is fetched again."""
        try:
            return self._persist(url, parse)
        except Missing as missing:
            if self._cookies and missing.may_be_private:
                raise self._cookies.run_out(url) from missing
            raise
        except LoginRequired as wall:
            engine = engine_named(wall.engine or "")
            if not (self._account and engine and engine.login):
                if self._cookies:
                    raise self._cookies.stale(url) from wall
                raise
        from assistant.forums.http.login import log_in

        log_in(url, engine, self._account, self._open, self.clock)
        try:
            return self._persist(url, parse)
        except LoginRequired as wall:
            raise TemporaryError(
                f"{url}: the forum took the login as {self._account.name}, and forgot it at once. "
                f"Try again; if it lasts, check that this account may read the thread. {SAVE_THE_PAGES}"
            ) from wall

    def read_if_granted(self, url: str, parse: Callable[[Document], T]) -> T | None:
        """One try at a page that we can do without. A long `Retry-After` then holds for that page alone."""
        try:
            return parse(self._get(url, optional=True))
        except ThreadError:
            return None

    def _persist(self, url: str, parse: Callable[[Document], T]) -> T:
        for attempt in range(ATTEMPTS - 1):
            try:
                return parse(self._get(url))
            except TemporaryError as trouble:
                if isinstance(trouble, BoardClosed) or (trouble.retry_after or 0) > MAX_WAIT:
                    raise
            self.clock.sleep(BACKOFF * 2**attempt * (1 + random.random()))
        return parse(self._get(url))

    def _get(self, url: str, optional: bool = False) -> Document:
        with self._cookies.lent_to(self._transport.session.cookies) if self._cookies else nullcontext():
            self._obey_robots(url)
            answer = self._transport.ask(url, optional=optional)
            return self._document(self._transport.follow(answer, self._obey_redirect))

    def _open(self, url: str, form: bytes | None = None) -> Document:
        """For logging in, which the user asked for and is no crawling: robots.txt does not apply."""
        return self._document(self._transport.follow(self._transport.ask(url, form)))

    def _document(self, answer: Response) -> Document:
        now, url = self.clock.now(), without_sessions(answer.url)
        local = now.astimezone(self._zone) if self._zone else now
        return Document(answer.text, url, url, local, answer.status, answer.retry_after)

    def _obey_redirect(self, url: str) -> None:
        """Being sent to the login page is an answer about the thread, and must be heard."""
        if "login" not in url.lower():
            self._obey_robots(url)

    def _obey_robots(self, url: str) -> None:
        host = host_of(url, self.clock)
        with host.robots_lock:
            if not host.robots or self.clock.now() - host.robots[1] > ROBOTS_LAST:
                host.robots = self._robots(url), self.clock.now()
                host.crawl_delay = float(host.robots[0].crawl_delay(AGENT) or 0)
            if not host.robots[0].can_fetch(url, AGENT):
                raise BotCheck(
                    f"{url}: the site's robots.txt asks programs not to read this page. "
                    f"If it is a link to one post, try the thread's own address. {SAVE_THE_PAGES}"
                )

    def _robots(self, url: str) -> Protego:
        """As RFC 9309 has it: no file allows everything, and a server in trouble allows nothing for now."""
        try:
            answer = self._transport.follow(self._transport.ask(f"{origin(url)}/robots.txt"))
        except Refusal:
            return Protego.parse("")
        except TemporaryError as trouble:
            trouble.args = (str(trouble).replace(f"{origin(url)}/robots.txt", url),)
            raise
        if answer.status >= 500 or answer.status == 429:
            from assistant.forums.recognise.refusals import explain

            raise explain(self._document(answer._replace(url=url)))
        return Protego.parse(answer.text[:MAX_ROBOTS_BYTES] if answer.status == 200 else "")
