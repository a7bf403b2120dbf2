"""How each engine lays out its addresses, and which posts an address asks for."""

import re
from collections.abc import Callable
from typing import NamedTuple

from assistant.demo.forum.board import TOPIC, Board


class View(NamedTuple):
    start: int
    size: int
    newest_first: bool = False
    author_id: int | None = None


class Site(NamedTuple):
    layout: str
    page_size: int
    thread: str
    page: str
    """With `{start}` or `{page}`."""
    post: str
    """With `{id}` or `{serial}`."""
    view: Callable[[Board, str], View | None]
    """None where there is no such topic."""
    login: str | None = None
    charset: str = "UTF-8"


def number(path: str, pattern: str) -> int | None:
    found = re.search(rf"{pattern}(-?[0-9]{{1,9}})", path)
    return int(found[1]) if found else None


def _page_of(board: Board, position: int, size: int) -> View:
    position = max(min(position, len(board.posts) - 1), 0)
    return View(position - position % size, size)


def _post_or(board: Board, post: int | None, topic: int | None, position: int, size: int) -> View | None:
    found = None if post is None else board.position(str(post))
    return _page_of(board, position if found is None else found, size) if found is not None or topic == TOPIC else None


def _phpbb(board: Board, path: str) -> View | None:
    scum = board.engine == "mafiascum"
    size = max(min(number(path, "[?&]ppp=") or board.page_size, 200), 1) if scum else board.page_size
    start, post = number(path, "[?&]start=") or 0, number(path, "[?&]p=")
    view = _post_or(board, post, number(path, "[?&]t="), start, size)
    if view and post is None and 0 <= start < len(board.posts):
        view = view._replace(start=start)
    author_id = number(path, r"user_select(?:%5B%5D|\[\])=") if scum else None
    return view and view._replace(newest_first="sd=d" in path, author_id=author_id)


def _smf(board: Board, path: str) -> View | None:
    start = number(path, r"topic[=,][0-9]+\.") or 0
    return _post_or(board, number(path, "msg=?"), number(path, "topic[=,]"), start, board.page_size)


def _xenforo(board: Board, path: str) -> View | None:
    start = ((number(path, "/page-") or 1) - 1) * board.page_size
    post, topic = number(path, r"(?:/post-|/posts/|post\?id=)"), number(path, r"/threads/(?:[\w-]+\.)?")
    return _post_or(board, post, topic, start, board.page_size)


def _vbulletin(board: Board, path: str) -> View | None:
    size = max(min(number(path, "[?&]pp=") or board.page_size, 2 * board.page_size), 1)
    start = ((number(path, "[?&/]page=?") or 1) - 1) * size
    return _post_or(board, number(path, "[?&]p="), number(path, r"(?:[?&]t=|showthread\.php[/?])"), start, size)


def _discourse(board: Board, path: str) -> View | None:
    """A window around a post's number, which is moved back where it would pass the end."""
    if number(path, r"/t/(?:[a-z-]+/)?") != TOPIC:
        return None
    serial = number(path, rf"/{TOPIC}/") or 1
    near = next((at + 1 for at in reversed(range(len(board.posts))) if board.posts[at].serial < serial), 0)
    return View(max(min(near - 5, len(board.posts) - board.page_size), 0), board.page_size)


_PHPBB = Site(
    "phpbb",
    10,
    f"/forum/viewtopic.php?t={TOPIC}",
    f"/forum/viewtopic.php?t={TOPIC}&start={{start}}",
    "/forum/viewtopic.php?p={id}#p{id}",
    _phpbb,
    "/forum/ucp.php?mode=login",
)
_SMF = Site(
    "smf",
    15,
    f"/index.php?topic={TOPIC}.0",
    f"/index.php?topic={TOPIC}.{{start}}",
    f"/index.php?topic={TOPIC}.msg{{id}}#msg{{id}}",
    _smf,
    "/index.php?action=login",
)
_XENFORO, _VBULLETIN, _DISCOURSE = f"/threads/game.{TOPIC}/", f"/showthread.php?t={TOPIC}", f"/t/game/{TOPIC}"

SITES = {
    "mafiascum": _PHPBB._replace(page_size=25),
    "phpbb": _PHPBB,
    "smf20": _SMF._replace(charset="ISO-8859-1"),
    "smf21": _SMF,
    "xenforo": Site("xenforo", 20, _XENFORO, _XENFORO + "page-{page}", _XENFORO + "post-{id}", _xenforo),
    "vbulletin": Site(
        "vbulletin",
        20,
        _VBULLETIN,
        _VBULLETIN + "&page={page}",
        "/showthread.php?p={id}#post{id}",
        _vbulletin,
        charset="ISO-8859-1",
    ),
    "discourse": Site("discourse", 20, _DISCOURSE, _DISCOURSE + "/{serial}.json", _DISCOURSE + "/{serial}", _discourse),
}
