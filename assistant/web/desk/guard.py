"""Who may use the desk: a browser on this computer that was given the token, acting from the desk's own pages."""

import hmac
from urllib.parse import urlsplit

from flask import abort, redirect, request
from werkzeug.wrappers import Response

from assistant.web.desk.context import desk_context
from assistant.web.desk.refilling import entered_in_request, with_left_over
from assistant.web.pages import render_page
from assistant.web.replies import html

_THIS_COMPUTER = ("127.0.0.1", "localhost", "::1")
_NO_TOKEN = (
    "The desk opens only by the link that mafiamod printed when it started, and that link is new at each start. "
    "Use the one in its window, or start it again with: mafiamod serve"
)


def csrf() -> str:
    return desk_context().digest("csrf")


def guard() -> Response | None:
    """Runs before every request."""
    # Another site's name can be made to point at this computer, and its scripts would then count as ours.
    if _host_name() not in _THIS_COMPUTER:
        abort(403, "The desk answers only at 127.0.0.1 and localhost.")
    if request.endpoint == "asset":
        return None
    # Cookies know no ports, so two desks need two names.
    cookie, session = f"mafiamod-desk-{urlsplit(request.host_url).port}", desk_context().digest("session")
    if request.method == "GET" and _same(request.args.get("token"), desk_context().token):
        reply = redirect("/", 303)  # At once, so that the token is in no screenshot of the address bar.
        reply.set_cookie(cookie, session, httponly=True, samesite="Strict")
        return reply
    own = request.host_url.rstrip("/")
    if request.headers.get("Origin", own) != own:
        abort(403, "That came from another site's page, and nothing was done.")
    if not _same(request.cookies.get(cookie), session):
        return _refusal(_NO_TOKEN)
    if request.method not in ("GET", "HEAD") and not _same(request.form.get("csrf"), csrf()):
        return _refusal("That form is not from this run of the desk, and nothing was done. Open its page again.")
    return None


def _refusal(words: str) -> Response:
    """A page that was open across a restart gets back what was typed into it."""
    page = render_page("message.html", {"heading": "Forbidden", "words": words})
    entered = entered_in_request() if "Origin" in request.headers else None
    return html(with_left_over(page, entered, None) if entered else page, 403)


def _host_name() -> str | None:
    try:
        return urlsplit(f"//{request.host}").hostname
    except ValueError:
        return None


def _same(given: str | None, wanted: str) -> bool:
    return hmac.compare_digest((given or "").encode(errors="replace"), wanted.encode())
