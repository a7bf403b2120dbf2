"""The tags that most engines have, as HTML."""

from assistant.demo.forum.board import Forms

# From Unicode's private use area, in place of characters that a parser must not see.
APOSTROPHE, BRACKET, LESS = "\uf8f0", "\uf8f1", "\uf8f2"


def styled(element: str, style: str) -> str:
    return f'<{element} style="{style}">{{0}}</{element}>'


LINK = '<a href="{0}">{0}</a>', '<a href="{option}">{0}</a>'
COMMON: Forms = {
    "b": "<b>{0}</b>",
    "i": "<i>{0}</i>",
    "u": "<u>{0}</u>",
    "color": styled("span", "color:{option}"),
    "url": LINK,
    "list": ("<ul>{0}</ul>", '<ol style="list-style-type:decimal">{0}</ol>'),
    "*": "<li>{0}</li>",
}
TABLE: Forms = {name: f"<{name}>{{0}}</{name}>" for name in ("table", "tr", "td")}
CENTRE: Forms = {"center": styled("div", "text-align:center")}
