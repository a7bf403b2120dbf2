"""What the fake forum makes of a typed post: the HTML that each real engine would."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from functools import cache
from html import escape, unescape
from typing import Any

import bbcode

from assistant.demo.forum.tags import TAGS, VERBATIM

# Stand-ins from Unicode's private use area, for characters that a parser must not see.
_APOSTROPHE, _BRACKET, _LESS = "\uf8f0", "\uf8f1", "\uf8f2"
_RESTORE = str.maketrans({_APOSTROPHE: "'", _BRACKET: "[", _LESS: "&lt;"})
_MARKDOWN_BLOCK = r"\[/?(?:quote|details|spoiler|date)(?:=[^\]\n]*)?\]"
_DEADLINE = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?)\s*([+-]?\d\d?(?:\.\d+)?)?")

Render = Callable[[str, str | None, Mapping[str, str], Any, Mapping[str, Any]], str]


def to_html(engine: str, typed: str, now: datetime, link_to: Callable[[str], str]) -> str:
    """`link_to` gives the address of a post, from its number or from `#` and its id."""
    text = _from_markdown(typed) if engine == "discourse" else typed.strip()
    html: str = _parser(engine).format(text.replace("'", _APOSTROPHE), now=now, link_to=link_to)
    return html.translate(_RESTORE)


@cache
def _parser(engine: str) -> Any:
    markdown = engine == "discourse"
    parser = bbcode.Parser(
        newline="\n" if markdown else "<br>\n",
        install_defaults=False,
        escape_html=not markdown,
        replace_links=False,
        replace_cosmetic=False,
    )
    for name, forms in TAGS[engine].items():
        parser.add_formatter(
            name,
            _from_forms(*((forms, forms) if isinstance(forms, str) else forms)),
            standalone=name in ("hr", "date"),
            render_embedded=name not in VERBATIM,
            escape_html=not markdown,
            same_tag_closes=name == "*",
            transform_newlines=name not in ("list", "table", "tr"),
            strip=name in ("*", "quote", "list", "area"),
            swallow_trailing_newline=name in ("quote", "list", "code", "hr"),
        )
    if engine == "mafiascum":
        parser.add_formatter("countdown", _countdown, render_embedded=False)
        parser.add_formatter("post", _post_link)
    if engine.startswith("smf"):
        parser.add_formatter("time", _time, render_embedded=False)
    return parser


def _from_forms(bare: str, with_option: str) -> Render:
    def render(
        name: str, value: str | None, options: Mapping[str, str], parent: Any, context: Mapping[str, Any]
    ) -> str:
        option = options.get(name) or options.get("author") or ""
        if name == "quote":
            option = re.split(r"[,;]", option)[0]
        if name in ("url", "iurl") and not (option or value or "").lower().startswith(("http://", "https://")):
            return value or ""
        return (with_option if option else bare).format(value or "", option=escape(unescape(option)))

    return render


def _countdown(
    name: str, value: str | None, options: Mapping[str, str], parent: Any, context: Mapping[str, Any]
) -> str:
    try:
        found = _DEADLINE.fullmatch((value or "").strip())
        shown = datetime.fromisoformat(found[1] if found else "")
    except ValueError:
        return f'<span class="countdown">[countdown]{value}[/countdown]</span>'
    left = shown.replace(tzinfo=UTC) - timedelta(hours=float((found and found[2]) or 0)) - context["now"]
    text = f"{left.days} days, {left.seconds // 3600} hours, {left.seconds // 60 % 60} minutes"
    return f'<span class="countdown">{text if left.days >= 0 else f"(expired on {shown})"}</span>'


def _post_link(
    name: str, value: str | None, options: Mapping[str, str], parent: Any, context: Mapping[str, Any]
) -> str:
    link = context["link_to"](options.get(name) or value or "")
    return f'<a class="postlink post_tag" href="{escape(link)}">{value}</a>'


def _time(name: str, value: str | None, options: Mapping[str, str], parent: Any, context: Mapping[str, Any]) -> str:
    if not re.fullmatch(r"[0-9]{1,10}", value or ""):
        return value or ""
    return f'<span class="bbc_time">{datetime.fromtimestamp(int(value or 0), UTC):%b %d, %Y, %I:%M %p}</span>'


def _from_markdown(typed: str) -> str:
    """Discourse reads Markdown, a few HTML tags and a few BBCode tags, none of them in code or after a backslash."""
    text = re.sub(r"\\\\|\\\[|&#91;", lambda found: found[0] if found[0] == "\\\\" else _BRACKET, typed)
    text = re.sub(r"\\\\|\\<|&lt;", lambda found: found[0] if found[0] == "\\\\" else _LESS, text)
    html: str = _markdown().render(re.sub(rf"(?m)^({_MARKDOWN_BLOCK})$", r"\n\1\n", text))
    html = re.sub(
        r"(?s)<code\b.*?</code>", lambda code: code[0].replace("[", _BRACKET).replace("&lt;", _LESS), html
    ).strip()
    html = re.sub(r"&lt;(/?(?:b|i|s|del|ins|small|big|sub|sup|br|hr))&gt;", r"<\1>", html)
    html = re.sub(_MARKDOWN_BLOCK, lambda tag: tag[0].replace("&quot;", '"'), html)
    return re.sub(rf"<p>({_MARKDOWN_BLOCK})</p>", r"\1", html)


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"breaks": True})
