"""XenForo 2."""

from assistant.demo.forum.board import TOPIC, Board, Forms, StandIn, View, number, post_or
from assistant.demo.forum.tags import CENTRE, COMMON, TABLE

_QUOTE = (
    '<blockquote class="bbCodeBlock bbCodeBlock--quote">{}<div class="bbCodeBlock-content">{{0}}'
    '<div class="bbCodeBlock-expandLink">Click to expand...</div></div></blockquote>'
)
_TAGS: Forms = {
    **COMMON,
    **TABLE,
    **CENTRE,
    "s": "<s>{0}</s>",
    "size": '<span class="size-{option}">{0}</span>',
    "hr": "<hr>",
    "plain": "{0}",
    "quote": (_QUOTE.format(""), _QUOTE.format('<div class="bbCodeBlock-title">{option} said:</div>')),
    "code": '<div class="bbCodeBlock bbCodeBlock--code"><pre><code>{0}</code></pre></div>',
    "spoiler": '<div class="bbCodeSpoiler"><button>Spoiler {option}</button><div>{0}</div></div>',
    "ispoiler": '<span class="bbCodeInlineSpoiler">{0}</span>',
}


def _view(board: Board, path: str) -> View | None:
    start = ((number(path, "/page-") or 1) - 1) * board.page_size
    post, topic = number(path, r"(?:/post-|/posts/|post\?id=)"), number(path, r"/threads/(?:[\w-]+\.)?")
    return post_or(board, post, topic, start, board.page_size)


_THREAD = f"/threads/game.{TOPIC}/"
_STATUSES = {"missing": 404, "members": 403, "closed": 503}
STAND_INS = {
    "xenforo": StandIn("xenforo", 20, _THREAD, _THREAD + "page-{page}", _THREAD + "post-{id}", _view, _TAGS, _STATUSES)
}
