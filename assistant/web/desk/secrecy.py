"""When a page shows secrets. Its address then holds a pass, which hiding them ends: so Back cannot show them again."""

from urllib.parse import parse_qs, urlencode, urlsplit

from flask import redirect, request
from werkzeug.wrappers import Response

from assistant.web.desk.context import desk_context

SHOW, HIDE = "shown", "hidden"
"""What a link or a form asks for. Both are redirected, so that neither stays in the browser's history."""


def secrets_shown() -> bool:
    if request.method == "POST":
        return request.values.get("secrets") == SHOW
    return request.args.get("secrets") == desk_context().secrets_pass


def settle_secrets() -> Response | None:
    """Runs before every request that the guard lets in."""
    if request.method != "GET" or request.endpoint in (None, "asset") or secrets_shown():
        return None
    asked = request.args.get("secrets")
    if asked == SHOW:
        return _this_page(secrets=desk_context().secrets_pass)
    if asked == HIDE or _comes_from_secrets():
        desk_context().hide_secrets()
    return None if asked is None else _this_page()


def _comes_from_secrets() -> bool:
    return desk_context().secrets_pass in parse_qs(urlsplit(request.referrer or "").query).get("secrets", [])


def _this_page(**more: str) -> Response:
    query = urlencode({key: value for key, value in request.args.items() if key != "secrets"} | more)
    return redirect(f"{request.base_url}?{query}".removesuffix("?"), 303)
