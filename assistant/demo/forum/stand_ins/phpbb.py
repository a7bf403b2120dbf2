"""phpBB 3.3, stock and as MafiaScum runs it."""

import re
from datetime import UTC, datetime, timedelta
from html import escape
from typing import Any

from assistant.demo.forum.board import TOPIC, Board, Forms, StandIn, View, number, post_or
from assistant.demo.forum.tags import CENTRE, COMMON, styled

_DEADLINE = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?)\s*([+-]?\d\d?(?:\.\d+)?)?")
_PHPBB: Forms = COMMON | {
    "b": '<strong class="text-strong">{0}</strong>',
    "i": '<em class="text-italics">{0}</em>',
    "u": styled("span", "text-decoration:underline"),
    "size": styled("span", "font-size:{option}%;line-height:116%"),
    "quote": (
        '<blockquote class="uncited"><div>{0}</div></blockquote>',
        "<blockquote><div><cite>{option} wrote:</cite>{0}</div></blockquote>",
    ),
    "code": '<div class="codebox"><p>Code: <a href="#">Select all</a></p><pre><code>{0}</code></pre></div>',
}
_MAFIASCUM: Forms = {
    **_PHPBB,
    **CENTRE,
    **dict.fromkeys(["vote", "v"], '<span class="bbvote">VOTE: {0}</span>'),
    **dict.fromkeys(["unvote", "uv"], '<span class="bbvote">UNVOTE: {0}</span>'),
    **dict.fromkeys(["s", "strike"], styled("span", "text-decoration:line-through")),
    "b": styled("div", "display:inline;font-weight:bold"),
    "i": styled("div", "display:inline;font-style:italic"),
    "u": styled("div", "display:inline;text-decoration:underline"),
    "color": styled("div", "display:inline;color:{option}"),
    "size": styled("div", "font-size: {option}%; line-height: normal; display: inline"),
    "oldbold": '<span class="noboldsig">{0}</span>',
    "area": "<fieldset><legend>{option}</legend>{0}</fieldset>",
    "hr": "<hr>",
    "spoiler": (
        styled("div", "display: inline; color:#000000 !important; background:#000000 !important"),
        '<div><div class="quotetitle"><b>Spoiler: {option}</b> <input type="button" value="Show"></div>'
        '<div class="quotecontent"><div style="display:none">{0}</div></div></div>',
    ),
}


def _view(board: Board, path: str) -> View | None:
    scum = board.engine == "mafiascum"
    size = max(min(number(path, "[?&]ppp=") or board.page_size, 200), 1) if scum else board.page_size
    start, post = number(path, "[?&]start=") or 0, number(path, "[?&]p=")
    view = post_or(board, post, number(path, "[?&]t="), start, size)
    if view and post is None and 0 <= start < len(board.posts):
        view = view._replace(start=start)
    author_id = number(path, r"user_select(?:%5B%5D|\[\])=") if scum else None
    return view and view._replace(newest_first="sd=d" in path, author_id=author_id)


def _countdown(value: str, option: str, context: Any) -> str:
    try:
        found = _DEADLINE.fullmatch(value.strip())
        shown = datetime.fromisoformat(found[1] if found else "")
    except ValueError:
        return f'<span class="countdown">[countdown]{value}[/countdown]</span>'
    left = shown.replace(tzinfo=UTC) - timedelta(hours=float((found and found[2]) or 0)) - context["now"]
    text = f"{left.days} days, {left.seconds // 3600} hours, {left.seconds // 60 % 60} minutes"
    return f'<span class="countdown">{text if left.days >= 0 else f"(expired on {shown})"}</span>'


def _post_link(value: str, option: str, context: Any) -> str:
    link = context["link_to"](option or value)
    return f'<a class="postlink post_tag" href="{escape(link)}">{value}</a>'


_STOCK = StandIn(
    layout="phpbb",
    page_size=10,
    thread=f"/forum/viewtopic.php?t={TOPIC}",
    page=f"/forum/viewtopic.php?t={TOPIC}&start={{start}}",
    post="/forum/viewtopic.php?p={id}#p{id}",
    view=_view,
    tags=_PHPBB,
    statuses={"missing": 404},
    login="/forum/ucp.php?mode=login",
    counts_extras=True,
)
_SCUM = _STOCK._replace(page_size=25, tags=_MAFIASCUM | {"countdown": _countdown, "post": _post_link})
STAND_INS = {"mafiascum": _SCUM, "phpbb": _STOCK}
