"""SMF 2.0 and 2.1."""

import re
from datetime import UTC, datetime
from typing import Any

from assistant.demo.forum.board import TOPIC, Board, Forms, StandIn, View, number, post_or
from assistant.demo.forum.tags import CENTRE, COMMON, LINK, TABLE, styled


def _time(value: str, option: str, context: Any) -> str:
    if not re.fullmatch(r"[0-9]{1,10}", value):
        return value
    return f'<span class="bbc_time">{datetime.fromtimestamp(int(value), UTC):%b %d, %Y, %I:%M %p}</span>'


_SMF_QUOTE = '<blockquote class="bbc_standard_quote">{}{{0}}</blockquote>'
_SMF20_HEADING = '<div class="quoteheader"><div class="topslice_quote">Quote{}</div></div>'
_SMF21: Forms = {
    **COMMON,
    **TABLE,
    **CENTRE,
    "s": "<s>{0}</s>",
    "size": styled("span", "font-size: {option};"),
    "iurl": LINK,
    "list": '<ul class="bbc_list">{0}</ul>',
    "li": "<li>{0}</li>",
    "hr": "<hr>",
    "time": _time,
    "nobbc": "{0}",
    "quote": (_SMF_QUOTE.format("<cite>Quote</cite>"), _SMF_QUOTE.format("<cite>Quote from: {option}</cite>")),
    "code": '<div class="codeheader">Code</div><code class="bbc_code">{0}</code>',
}
_SMF20: Forms = _SMF21 | {
    "b": "<strong>{0}</strong>",
    "i": "<em>{0}</em>",
    "u": '<span class="bbc_u">{0}</span>',
    "s": "<del>{0}</del>",
    "quote": (
        _SMF20_HEADING.format("") + _SMF_QUOTE.format(""),
        _SMF20_HEADING.format(" from: {option}") + _SMF_QUOTE.format(""),
    ),
}


def _view(board: Board, path: str) -> View | None:
    start = number(path, r"topic[=,][0-9]+\.") or 0
    return post_or(board, number(path, "msg=?"), number(path, "topic[=,]"), start, board.page_size)


_NEW = StandIn(
    layout="smf",
    page_size=15,
    thread=f"/index.php?topic={TOPIC}.0",
    page=f"/index.php?topic={TOPIC}.{{start}}",
    post=f"/index.php?topic={TOPIC}.msg{{id}}#msg{{id}}",
    view=_view,
    tags=_SMF21,
    statuses={"closed": 503},
    login="/index.php?action=login",
)
STAND_INS = {"smf20": _NEW._replace(tags=_SMF20, charset="ISO-8859-1"), "smf21": _NEW}
