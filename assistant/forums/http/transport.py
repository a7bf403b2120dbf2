"""Requests and their answers: in turn, within limits, and never led off the site."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib import metadata
from typing import NamedTuple

import requests
import urllib3
from w3lib.encoding import html_to_unicode

from assistant.forums.addresses import is_loopback, join, may_follow, origin, without_sessions
from assistant.forums.errors import SAVE_THE_PAGES, BotCheck, CutOff, Refusal, TemporaryError
from assistant.forums.http.hosts import MAX_RETRY_AFTER, MAX_WAIT, host_of
from assistant.forums.limits import MAX_PAGE_BYTES, MAX_REDIRECTS, MB
from assistant.model.errors import ThreadError
from assistant.model.plumbing.clock import Clock

AGENT = "mafiamod"
_SLOWEST_PAGE = 4
"""A whole page may take this many timeouts, so that a server cannot hold us by sending a byte at a time."""


class Response(NamedTuple):
    url: str
    status: int
    text: str
    retry_after: float | None
    location: str | None


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Redirects are ours to follow: requests would read their bodies without a limit."""


class Transport:
    def __init__(self, clock: Clock, timeout: float) -> None:
        self._clock = clock
        self._timeout = timeout
        self.session = _Session()
        self.session.headers["User-Agent"] = f"{AGENT}/{_version()} (vote counter for forum Mafia; only reads)"
        self.session.headers["Accept-Encoding"] = "gzip, deflate"
        self.session.auth = lambda request: request  # Or requests would send whatever ~/.netrc holds.

    def ask(self, url: str, form: bytes | None = None, *, optional: bool = False) -> Response:
        """One request, with no redirect followed."""
        host, shown = host_of(url, self._clock), without_sessions(url)
        with host.turn(shown):
            try:
                answer = self._send(url, form)
            except (requests.RequestException, urllib3.exceptions.HTTPError, OSError, ValueError) as error:
                # Not chained: the request inside the error may hold a password.
                raise _trouble(shown, error) from None
            if answer.retry_after and not (optional and answer.retry_after > MAX_WAIT):
                host.stay_away(answer.retry_after)
        return answer

    def follow(self, answer: Response, check: Callable[[str], None] = lambda url: None) -> Response:
        """The end of this answer's redirects. A form is never sent again, so its password goes nowhere else."""
        start, left = without_sessions(answer.url), MAX_REDIRECTS
        while answer.location is not None:
            if not left:
                raise Refusal(f"{start}: more than {MAX_REDIRECTS} redirects. Check the address. {SAVE_THE_PAGES}")
            target = join(answer.url, answer.location)
            if not target or not may_follow(answer.url, target):
                raise Refusal(
                    f"{start}: the forum sends us on to {origin(target) if target else 'an unusable address'}, and we "
                    "follow no link to another site or from https to http. If it has moved, give its new address."
                )
            check(target)
            answer, left = self.ask(target), left - 1
        return answer

    def _send(self, url: str, form: bytes | None) -> Response:
        with self.session.request(
            "GET" if form is None else "POST",
            url,
            data=form,
            headers={} if form is None else {"Content-Type": "application/x-www-form-urlencoded"},
            timeout=self._timeout,
            stream=True,
            allow_redirects=False,
            proxies={"http": "", "https": "", "all": ""} if is_loopback(url) else {},
        ) as response:
            status, headers = response.status_code, response.headers
            if headers.get("cf-mitigated") == "challenge":
                raise BotCheck(f"{url}: the site answers with a CAPTCHA or a bot check, so we stop. {SAVE_THE_PAGES}")
            _, text = html_to_unicode(headers.get("Content-Type"), self._body(response, url))
            location = headers.get("Location") if status in (301, 302, 303, 307, 308) else None
            retry_after = _seconds(headers.get("Retry-After", ""), self._clock.now()) if status >= 400 else None
            return Response(url, status, text.replace("\r\n", "\n").replace("\r", "\n"), retry_after, location)

    def _body(self, response: requests.Response, url: str) -> bytes:
        body, deadline = bytearray(), time.monotonic() + self._timeout * _SLOWEST_PAGE
        while chunk := response.raw.read1(MB, decode_content=True):
            body += chunk
            if len(body) > MAX_PAGE_BYTES:
                raise Refusal(
                    f"{url}: the page is larger than the limit of {MAX_PAGE_BYTES // MB} MB. Check the address."
                )
            if time.monotonic() > deadline:
                raise requests.Timeout
        return bytes(body)


def _trouble(url: str, error: Exception) -> ThreadError:
    if isinstance(error, requests.exceptions.SSLError):
        return TemporaryError(
            f"{url}: no secure connection: the site's certificate may be wrong. Open it in a browser."
        )
    if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
        return TemporaryError(f"{url}: the forum did not answer in time. Try later.")
    if isinstance(error, urllib3.exceptions.ProtocolError | urllib3.exceptions.DecodeError):
        return CutOff(f"{url}: the page was cut off or damaged on its way. Try again.")
    if isinstance(error, ValueError):
        return ThreadError(f"{url}: this is not an address that can be opened. Copy it again from your browser.")
    return TemporaryError(f"{url}: could not connect. Check the address and your connection, or try later.")


def _seconds(retry_after: str, now: datetime) -> float | None:
    """`Retry-After` is a number of seconds or a date."""
    with suppress(ValueError, OverflowError):
        if retry_after.strip().isdecimal():
            return min(float(retry_after), MAX_RETRY_AFTER)
        until = parsedate_to_datetime(retry_after)
        return min(max((until.replace(tzinfo=until.tzinfo or UTC) - now).total_seconds(), 0), MAX_RETRY_AFTER)
    return None


def _version() -> str:
    try:
        return metadata.version(AGENT)
    except metadata.PackageNotFoundError:
        return "0"
