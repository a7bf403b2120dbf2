"""What the fake forum makes of a typed post: the HTML that each real engine would."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache, partial
from html import escape, unescape
from typing import Any

import bbcode

from assistant.demo.forum.board import Form
from assistant.demo.forum.stand_ins import STAND_INS
from assistant.demo.forum.tags import APOSTROPHE, BRACKET, LESS

_RESTORE = str.maketrans({APOSTROPHE: "'", BRACKET: "[", LESS: "&lt;"})
_VERBATIM = frozenset(["code", "nobbc", "plain", "noparse", "countdown", "time"])
_NOT_KEPT = {"smf21": str.maketrans("\u200b", "\ufffd")}
"""Invisible characters that an engine replaces when a post is saved."""


def to_html(engine: str, typed: str, now: datetime, link_to: Callable[[str], str]) -> str:
    """`link_to` gives the address of a post, from its number or from `#` and its id."""
    text = (STAND_INS[engine].markdown or str.strip)(typed.translate(_NOT_KEPT.get(engine, {})))
    html: str = _parser(engine).format(text.replace("'", APOSTROPHE), now=now, link_to=link_to)
    return html.translate(_RESTORE)


@cache
def _parser(engine: str) -> Any:
    markdown = bool(STAND_INS[engine].markdown)
    parser = bbcode.Parser(
        newline="\n" if markdown else "<br>\n",
        install_defaults=False,
        escape_html=not markdown,
        replace_links=False,
        replace_cosmetic=False,
    )
    for name, form in STAND_INS[engine].tags.items():
        parser.add_formatter(
            name,
            partial(_render, form),
            standalone=name in ("hr", "date"),
            render_embedded=name not in _VERBATIM,
            escape_html=not markdown,
            same_tag_closes=name == "*",
            transform_newlines=name not in ("list", "table", "tr"),
            strip=name in ("*", "quote", "list", "area"),
            swallow_trailing_newline=name in ("quote", "list", "code", "hr"),
        )
    return parser


def _render(form: Form, name: str, value: str | None, options: Mapping[str, str], _: Any, context: Any) -> str:
    option, value = options.get(name) or options.get("author") or "", value or ""
    if callable(form):
        return form(value, option, context)
    if name == "quote":
        option = re.split(r"[,;]", option)[0]
    if name in ("url", "iurl") and not (option or value).lower().startswith(("http://", "https://")):
        return value
    html = form if isinstance(form, str) else form[bool(option)]
    return html.format(value, option=escape(unescape(option)))
