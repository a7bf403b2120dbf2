"""The user's own cookies, as browser extensions export them: Netscape's cookies.txt, or JSON.

`http.cookiejar` reads the first only with its exact header line, in the system's encoding.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from requests.cookies import RequestsCookieJar

from assistant.forums.errors import LoginRequired
from assistant.forums.files import read_bytes
from assistant.forums.limits import MB
from assistant.model.errors import ThreadError
from assistant.model.text import decode

MAX_COOKIE_BYTES = 8 * MB

_Cookie = tuple[str, str, bool, str, str]
"""Domain, path, whether it needs https, name and value."""


class CookieFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._loaded: bytes | None = None

    def load_into(self, jar: RequestsCookieJar) -> None:
        """Again only when the file has changed, so that cookies which the forum renews are kept."""
        data = read_bytes(self._path, MAX_COOKIE_BYTES)
        if data == self._loaded:
            return
        text = decode(data).strip()
        try:
            cookies = list(_from_json(text) if text.startswith(("[", "{")) else _from_lines(text))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            cookies = []  # The error is not shown, since it could quote a cookie.
        if not cookies:
            raise ThreadError(
                f'{self._path}: holds no cookies. Export them from your browser in the "cookies.txt" format.'
            )
        jar.clear()
        for domain, path, secure, name, value in cookies:
            # The jar's own name for a host with no dot in it.
            jar.set(name, value, domain=domain if "." in domain else f"{domain}.local", path=path, secure=secure)
        self._loaded = data

    def stale(self, url: str) -> LoginRequired:
        return LoginRequired(
            f"{url}: the forum wants a login, so the cookies in {self._path} have expired or are another site's. "
            "Log in with your browser, and export them again."
        )


def _from_lines(text: str) -> Iterator[_Cookie]:
    for line in text.split("\n"):
        fields = line.strip().removeprefix("#HttpOnly_").split(None, 6)
        if len(fields) == 7 and not fields[0].startswith("#") and fields[3].upper() in ("TRUE", "FALSE"):
            yield fields[0].lower(), fields[2], fields[3].upper() == "TRUE", fields[5], fields[6]


def _from_json(text: str) -> Iterator[_Cookie]:
    rows = json.loads(text)
    for row in rows["cookies"] if isinstance(rows, dict) else rows:
        if row["domain"]:
            yield (
                row["domain"].lower(),
                str(row.get("path", "/")),
                bool(row.get("secure")),
                str(row["name"]),
                str(row["value"]),
            )
