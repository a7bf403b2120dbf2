"""Whether a post or a line may hold a vote. Most do not, and this is far cheaper than reading them."""

import re

from assistant.reading.html.letters import as_latin, unmarked
from assistant.reading.html.markup import decoded, visible, without_tags
from assistant.reading.voting.cues import SLIPPED, UNDOING, VERBS

_MAY_MISLEAD = re.compile(r"color|font-size|opacity|display: ?none|visibility|<su[bp]|<small")
"""Markup that may be a vote by itself, or hide letters inside a word."""
_VOTE = re.compile(
    r"v(?:o+t|.ote|o.te|toe|oe|te|[\]}>=:]|[\W_]{0,2}[o0*][\W_]{0,2}[t7](?![a-df-hj-z])| :|\b(?<=[nu]v))"
)
_WORDS = rf"v\b|vt[le]|ovte|{VERBS}|{UNDOING}|(?:{SLIPPED})\b|rvs|null|abstain|sleep|skip|(?:switch|chang)\w* to "
_SET_OFF = re.compile(rf"\b(?:un|no)?(?:{_WORDS})|_(?:{_WORDS})")
"""Words that mean a vote only where something sets them off."""
_MARKED = re.compile(
    rf"[/!.$~%&+\\#*_`\[{{<:](?:un|no)?(?:{_WORDS})|@\S+ (?:{_WORDS})|\n(?:no[ -]?(?:{VERBS})|(?:{_WORDS})\w* ?[:=])"
)


def may_vote(html: str) -> bool:
    text = html.replace("<br>", "\n")
    has_markup = "<" in text
    if has_markup:
        if _MAY_MISLEAD.search(text.lower()):
            return True
        text = without_tags(text)
    return has_hint(visible(decoded(text)), has_markup)


def has_hint(text: str, has_markup: bool = True) -> bool:
    text = "\n" + as_latin(unmarked(text)).lower()
    return "🗳" in text or "##" in text or bool(_VOTE.search(text) or (_SET_OFF if has_markup else _MARKED).search(text))
