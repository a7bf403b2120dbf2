"""The tags that each engine has, as HTML. `{0}` is the content; a pair is the tag without and with an `{option}`."""

Forms = dict[str, str | tuple[str, str]]

VERBATIM = frozenset(["code", "nobbc", "plain", "noparse"])


def _styled(element: str, style: str) -> str:
    return f'<{element} style="{style}">{{0}}</{element}>'


_LINK = '<a href="{0}">{0}</a>', '<a href="{option}">{0}</a>'
_COMMON: Forms = {
    "b": "<b>{0}</b>",
    "i": "<i>{0}</i>",
    "u": "<u>{0}</u>",
    "color": _styled("span", "color:{option}"),
    "url": _LINK,
    "list": ("<ul>{0}</ul>", '<ol style="list-style-type:decimal">{0}</ol>'),
    "*": "<li>{0}</li>",
}
_TABLE: Forms = {name: f"<{name}>{{0}}</{name}>" for name in ("table", "tr", "td")}
_CENTRE: Forms = {"center": _styled("div", "text-align:center")}

_PHPBB: Forms = _COMMON | {
    "b": '<strong class="text-strong">{0}</strong>',
    "i": '<em class="text-italics">{0}</em>',
    "u": _styled("span", "text-decoration:underline"),
    "size": _styled("span", "font-size:{option}%;line-height:116%"),
    "quote": (
        '<blockquote class="uncited"><div>{0}</div></blockquote>',
        "<blockquote><div><cite>{option} wrote:</cite>{0}</div></blockquote>",
    ),
    "code": '<div class="codebox"><p>Code: <a href="#">Select all</a></p><pre><code>{0}</code></pre></div>',
}
_MAFIASCUM: Forms = {
    **_PHPBB,
    **_CENTRE,
    **dict.fromkeys(["vote", "v"], '<span class="bbvote">VOTE: {0}</span>'),
    **dict.fromkeys(["unvote", "uv"], '<span class="bbvote">UNVOTE: {0}</span>'),
    **dict.fromkeys(["s", "strike"], _styled("span", "text-decoration:line-through")),
    "b": _styled("div", "display:inline;font-weight:bold"),
    "i": _styled("div", "display:inline;font-style:italic"),
    "u": _styled("div", "display:inline;text-decoration:underline"),
    "color": _styled("div", "display:inline;color:{option}"),
    "size": _styled("div", "font-size: {option}%; line-height: normal; display: inline"),
    "area": "<fieldset><legend>{option}</legend>{0}</fieldset>",
    "hr": "<hr>",
    "spoiler": (
        _styled("div", "display: inline; color:#000000 !important; background:#000000 !important"),
        '<div><div class="quotetitle"><b>Spoiler: {option}</b> <input type="button" value="Show"></div>'
        '<div class="quotecontent"><div style="display:none">{0}</div></div></div>',
    ),
}

_SMF_QUOTE = '<blockquote class="bbc_standard_quote">{}{{0}}</blockquote>'
_SMF20_HEADING = '<div class="quoteheader"><div class="topslice_quote">Quote{}</div></div>'
_SMF21: Forms = {
    **_COMMON,
    **_TABLE,
    **_CENTRE,
    "s": "<s>{0}</s>",
    "size": _styled("span", "font-size: {option};"),
    "iurl": _LINK,
    "list": '<ul class="bbc_list">{0}</ul>',
    "li": "<li>{0}</li>",
    "hr": "<hr>",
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

_XENFORO_QUOTE = (
    '<blockquote class="bbCodeBlock bbCodeBlock--quote">{}<div class="bbCodeBlock-content">{{0}}'
    '<div class="bbCodeBlock-expandLink">Click to expand...</div></div></blockquote>'
)
_XENFORO: Forms = {
    **_COMMON,
    **_TABLE,
    **_CENTRE,
    "s": "<s>{0}</s>",
    "size": '<span class="size-{option}">{0}</span>',
    "hr": "<hr>",
    "plain": "{0}",
    "quote": (_XENFORO_QUOTE.format(""), _XENFORO_QUOTE.format('<div class="bbCodeBlock-title">{option} said:</div>')),
    "code": '<div class="bbCodeBlock bbCodeBlock--code"><pre><code>{0}</code></pre></div>',
    "spoiler": '<div class="bbCodeSpoiler"><button>Spoiler {option}</button><div>{0}</div></div>',
    "ispoiler": '<span class="bbCodeInlineSpoiler">{0}</span>',
}

_VBULLETIN_QUOTE = (
    '<div class="bbcode_container"><div class="bbcode_quote">{}<div class="message">{{0}}</div></div></div>'
)
_VBULLETIN: Forms = {
    **_COMMON,
    **_CENTRE,
    "color": '<font color="{option}">{0}</font>',
    "size": '<font size="{option}">{0}</font>',
    "hr": "<hr>",
    "noparse": "{0}",
    "quote": (
        _VBULLETIN_QUOTE.format(""),
        _VBULLETIN_QUOTE.format('<div class="bbcode_postedby">Originally Posted by <strong>{option}</strong></div>'),
    ),
    "code": '<div class="bbcode_container"><div class="bbcode_description">Code:</div>'
    '<pre class="bbcode_code">{0}</pre></div>',
}

_DISCOURSE: Forms = {
    **{name: f'<span class="bbcode-{name}">{{0}}</span>' for name in "bius"},
    **dict.fromkeys(["vote", "v"], '<span class="vote">VOTE: {0}</span>'),
    **dict.fromkeys(["unvote", "uv"], '<span class="vote">UNVOTE {0}</span>'),
    "url": _LINK,
    "date": '<span class="discourse-local-date">{option}</span>',
    "quote": '<aside class="quote" data-username="{option}"><div class="title">{option}:</div>'
    "<blockquote>{0}</blockquote></aside>",
    "code": "<pre><code>{0}</code></pre>",
    "spoiler": '<span class="spoiler">{0}</span>',
    "details": "<details><summary>{option}</summary>{0}</details>",
}

TAGS: dict[str, Forms] = {
    "mafiascum": _MAFIASCUM,
    "phpbb": _PHPBB,
    "smf20": _SMF20,
    "smf21": _SMF21,
    "xenforo": _XENFORO,
    "vbulletin": _VBULLETIN,
    "discourse": _DISCOURSE,
}
