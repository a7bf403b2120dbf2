"""Whether a post or a line may hold a vote. Most do not, and this is far cheaper than reading them."""

import re

from assistant.reading.html.letters import as_latin, unmarked
from assistant.reading.html.markup import decoded, visible, without_tags
from assistant.reading.voting.cues import SLIPPED, UNDOING, VERBS

_MAY_MISLEAD = re.compile(r"color|font-size|opacity|display: ?none|visibility|<su[bp]|<small")
"""Markup that may be a vote by itself, or hide letters inside a word."""
_AFTER_V = r"(?:o+t|.ote|o.te|toe|oe|te|[\]}>=:]|[\W_]{0,2}[o0*][\W_]{0,2}[t7](?![a-df-hj-z])| :|\b(?<=[nu]v))"
_OF_OTHERS = ("the", "that", "your", "his", "her", "their", "you", "he", "they", "we", "not", "would", "should", "a")
_NOT_TALK = "".join(f"(?<! {word} v)" for word in _OF_OTHERS) + r"(?<!n't v)(?!(?<= v)ote[sdr]\b)"
"""Most sentences that speak of votes end here: "his vote", "she voted"."""
_WORDS = rf"v\b|vt[le]|ovte|{VERBS}|{UNDOING}|(?:{SLIPPED})\b|rvs|null|abstain|sleep|skip|(?:switch|chang)\w* to "
"""Words that mean a vote only where something sets them off."""

_WITH_MARKUP = (re.compile(f"v{_AFTER_V}"), re.compile(rf"[\W_](?:un|no)?(?:{_WORDS})"))
_WITHOUT_MARKUP = (
    re.compile(f"v{_NOT_TALK}{_AFTER_V}"),
    re.compile(
        rf"[\n/!?,.$~%&+\\#*_`\[{{<:@](?:(?<![\n,?])(?:(?<=@)[\w-]{{1,30}}[,:]? )?(?:un|no)?(?:{_WORDS})"
        rf"|(?<=\n)no[ -]?(?:{VERBS})| ?(?=\w+ ?[:=])(?:{_WORDS}))"
    ),
)


def may_vote(html: str) -> bool:
    text = html.replace("<br>", "\n")
    has_markup = "<" in text
    if has_markup:
        if _MAY_MISLEAD.search(text.lower()):
            return True
        text = without_tags(text)
    return has_hint(visible(decoded(text)), has_markup)


def has_hint(text: str, has_markup: bool) -> bool:
    text = "\n" + as_latin(unmarked(text)).lower()
    vote, other_word = _WITH_MARKUP if has_markup else _WITHOUT_MARKUP
    return bool(vote.search(text) or other_word.search(text)) or "🗳" in text or "##" in text
