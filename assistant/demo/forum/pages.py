"""The fake forum's pages, from the layouts in `fixtures/forum/`."""

import json
import re
from datetime import UTC
from functools import cache, partial
from importlib.resources import files
from typing import Any, Literal

from jinja2 import Environment, FunctionLoader, StrictUndefined

from assistant.demo.forum.board import TOPIC, Board, FakePost, Reply
from assistant.demo.forum.markup import to_html
from assistant.demo.forum.sites import SITES, View

Notice = Literal["missing", "members", "closed", "login", "wrong", "captcha", "early", "home"]


def link_to(board: Board, post: FakePost) -> str:
    return board.origin + SITES[board.engine].post.format(id=post.id, serial=post.serial)


def thread_page(board: Board, view: View, path: str = "", *, member: str | None = None, sid: str = "") -> Reply:
    """`sid` is what goes into the links of a visitor who sent no cookie."""
    if board.engine == "discourse":
        return _topic_json(board, view, path)
    site, everything = SITES[board.engine], range(len(board.posts))
    positions = (
        [at for at in everything if board.posts[at].author_id == view.author_id] if view.author_id else everything
    )
    shown = positions[:: -1 if view.newest_first else 1][view.start : view.start + view.size]
    page, pages = view.start // view.size + 1, -(-len(positions) // view.size)
    labels = sorted({1, pages, *range(max(page - 2, 1), min(page + 2, pages) + 1)})
    rows = [
        (at, post, _body(board, post), post.time.astimezone(board.zone)) for at in shown if (post := board.posts[at])
    ]
    return _render(
        board,
        200,
        notice=None,
        member=member,
        sid=sid,
        view=view,
        rows=rows,
        total=len(positions),
        page=page,
        pages=pages,
        here=board.origin + site.page.format(start=view.start, page=page),
        pager=[(n, (start := (n - 1) * view.size), site.page.format(start=start, page=n)) for n in labels],
    )


def notice_page(board: Board, notice: Notice, *, member: str | None = None, sid: str = "") -> Reply:
    """With the status that the real engine gives, which is mostly 200."""
    layout = SITES[board.engine].layout
    statuses = {
        "missing": 200 if layout in ("smf", "vbulletin") else 404,
        "members": 403 if layout in ("xenforo", "discourse") else 200,
        "closed": 200 if layout in ("phpbb", "vbulletin") else 503,
    }
    status = statuses.get(notice, 200)
    if layout == "discourse":
        words = {
            "missing": "That could not be found.",
            "members": "You need to be logged in.",
            "closed": "Maintenance.",
        }
        return _json(status, {"errors": [words.get(notice, notice)], "error_type": notice})
    return _render(board, status, notice=notice, member=member, sid=sid)


def _body(board: Board, post: FakePost) -> str:
    if post.html is None or "countdown" in post.html:
        post.html = to_html(board.engine, post.typed, board.clock.now(), partial(_link_by_number, board))
    return post.html


def _link_by_number(board: Board, typed: str) -> str:
    position = int(typed) if typed.isdecimal() else board.position(typed.removeprefix("#"))
    return link_to(board, board.posts[position]) if position is not None and position < len(board.posts) else "#"


def _render(board: Board, status: int, **values: Any) -> Reply:
    site, now = SITES[board.engine], board.clock.now().astimezone(board.zone)
    html = _layouts().get_template(f"{site.layout}.html").render(values, board=board, site=site, topic=TOPIC, now=now)
    body = html.encode("utf-8" if site.charset == "UTF-8" else "cp1252", errors="xmlcharrefreplace")
    return Reply(status, body, (("Content-Type", f"text/html; charset={site.charset}"),))


@cache
def _layouts() -> Environment:
    folder = files("assistant.fixtures") / "forum"
    loader = FunctionLoader(lambda name: (folder / name).read_text(encoding="utf-8"))
    layouts = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    layouts.globals["UTC"] = UTC
    return layouts


def _topic_json(board: Board, view: View, path: str) -> Reply:
    if "/posts.json" in path:
        asked = set(re.findall(r"post_ids(?:%5B%5D|\[\])=([0-9]+)", path))
        posts = [post for post in board.posts if post.id in asked][: view.size]
        return _json(200, {"post_stream": {"posts": [_post_json(board, post) for post in posts]}, "id": TOPIC})
    if ".json" not in path:
        return _render(board, 200)
    rows = [_post_json(board, post) for post in board.posts[view.start : view.start + view.size]]
    stream = {"posts": rows, "stream": [int(post.id) for post in board.posts]}
    return _json(200, {"post_stream": stream, "id": TOPIC, "title": board.title, "slug": "game"})


def _post_json(board: Board, post: FakePost) -> dict[str, object]:
    return {
        "id": int(post.id),
        "username": post.author,
        "user_id": post.author_id,
        "created_at": f"{post.time.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z",
        "cooked": _body(board, post),
        "post_number": post.serial,
        "post_type": 1,
        "topic_id": TOPIC,
    }


def _json(status: int, value: object) -> Reply:
    return Reply(status, json.dumps(value).encode(), (("Content-Type", "application/json; charset=utf-8"),))
