"""Discourse, which takes Markdown and answers in JSON."""

import json
import re
from collections.abc import Callable
from datetime import UTC
from functools import cache
from typing import Any

from assistant.demo.forum.board import TOPIC, Board, FakePost, Forms, Reply, StandIn, View, number
from assistant.demo.forum.tags import BRACKET, LESS, LINK

_MARKDOWN_BLOCK = r"\[/?(?:quote|details|spoiler|date)(?:=[^\]\n]*)?\]"
_NOTICES = {"missing": "That could not be found.", "members": "You need to be logged in.", "closed": "Maintenance."}
_TAGS: Forms = {
    **{name: f'<span class="bbcode-{name}">{{0}}</span>' for name in "bius"},
    **dict.fromkeys(["vote", "v"], '<span class="vote">VOTE: {0}</span>'),
    **dict.fromkeys(["unvote", "uv"], '<span class="vote">UNVOTE {0}</span>'),
    "url": LINK,
    "date": '<span class="discourse-local-date">{option}</span>',
    "quote": '<aside class="quote" data-username="{option}"><div class="title">{option}:</div>'
    "<blockquote>{0}</blockquote></aside>",
    "code": "<pre><code>{0}</code></pre>",
    "spoiler": '<span class="spoiler">{0}</span>',
    "details": "<details><summary>{option}</summary>{0}</details>",
}


def _view(board: Board, path: str) -> View | None:
    """A window around a post's number, which is moved back where it would pass the end."""
    if number(path, r"/t/(?:[a-z-]+/)?") != TOPIC:
        return None
    serial = number(path, rf"/{TOPIC}/") or 1
    near = next((at + 1 for at in reversed(range(len(board.posts))) if board.posts[at].serial < serial), 0)
    return View(max(min(near - 5, len(board.posts) - board.page_size), 0), board.page_size)


def _from_markdown(typed: str) -> str:
    """Discourse reads Markdown, a few HTML tags and a few BBCode tags, none of them in code or after a backslash."""
    text = re.sub(r"\\\\|\\\[|&#91;", lambda found: found[0] if found[0] == "\\\\" else BRACKET, typed)
    text = re.sub(r"\\\\|\\<|&lt;", lambda found: found[0] if found[0] == "\\\\" else LESS, text)
    html: str = _markdown().render(re.sub(rf"(?m)^({_MARKDOWN_BLOCK})$", r"\n\1\n", text))
    html = re.sub(
        r"(?s)<code\b.*?</code>", lambda code: code[0].replace("[", BRACKET).replace("&lt;", LESS), html
    ).strip()
    html = re.sub(r"&lt;(/?(?:b|i|s|del|ins|small|big|sub|sup|br|hr))&gt;", r"<\1>", html)
    html = re.sub(_MARKDOWN_BLOCK, lambda tag: tag[0].replace("&quot;", '"'), html)
    return re.sub(rf"<p>({_MARKDOWN_BLOCK})</p>", r"\1", html)


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"breaks": True})


def _topic_json(board: Board, view: View, path: str, body: Callable[[FakePost], str]) -> Reply | None:
    if "/posts.json" in path:
        asked = set(re.findall(r"post_ids(?:%5B%5D|\[\])=([0-9]+)", path))
        posts = [post for post in board.posts if post.id in asked][: view.size]
        return _json(200, {"post_stream": {"posts": [_post_json(post, body(post)) for post in posts]}, "id": TOPIC})
    if ".json" not in path:
        return None
    rows = [_post_json(post, body(post)) for post in board.posts[view.start : view.start + view.size]]
    stream = {"posts": rows, "stream": [int(post.id) for post in board.posts]}
    return _json(200, {"post_stream": stream, "id": TOPIC, "title": board.title, "slug": "game"})


def _post_json(post: FakePost, html: str) -> dict[str, object]:
    return {
        "id": int(post.id),
        "username": post.author,
        "user_id": post.author_id,
        "created_at": f"{post.time.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z",
        "cooked": html,
        "post_number": post.serial,
        "post_type": 1,
        "topic_id": TOPIC,
    }


def _json(status: int, value: object) -> Reply:
    return Reply(status, json.dumps(value).encode(), (("Content-Type", "application/json; charset=utf-8"),))


def _notice_json(notice: str, status: int) -> Reply:
    return _json(status, {"errors": [_NOTICES.get(notice, notice)], "error_type": notice})


_DISCOURSE = StandIn(
    layout="discourse",
    page_size=20,
    thread=f"/t/game/{TOPIC}",
    page=f"/t/game/{TOPIC}?page={{page}}",
    post=f"/t/game/{TOPIC}/{{serial}}",
    view=_view,
    tags=_TAGS,
    statuses={"missing": 404, "members": 403, "closed": 503},
    markdown=_from_markdown,
    thread_data=_topic_json,
    notice_data=_notice_json,
)
STAND_INS = {"discourse": _DISCOURSE}
