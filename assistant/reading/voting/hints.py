"""Whether a post or a line may hold a vote. Most do not, and this is far cheaper than reading them.

It is only a shortcut: where it says no, the readers would have found nothing, as `test_hints.py` checks.
"""

from assistant.model.plumbing.patterns import regex
from assistant.reading.html.letters import as_latin, unmarked
from assistant.reading.html.markup import decoded, has_style, visible, without_tags
from assistant.reading.voting.cues import INSTEAD, LEADING, SLIPPED, UNDO, UNDOING, VERBS

_MAY_MISLEAD = regex(r"color|font-size|opacity|display: ?none|visibility|<su[bp]|<small")
"""Markup that may be a vote by itself, or hide letters inside a word."""
_AFTER_V = r"(?:o+t|.ote|o.te|toe|oe|te|[\]}>=:]|[\W_]{0,2}[o0*][\W_]{0,2}[t7](?![a-df-hj-z])| :|\b(?<=[nu]v))"
_OF_OTHERS = ("the", "that", "your", "his", "her", "their", "you", "he", "they", "we", "not", "would", "should", "a")
_NOT_TALK = "".join(f"(?<! {word} v)" for word in _OF_OTHERS) + r"(?<!n't v)(?!(?<= v)ote[sdr]\b)"
"""Most sentences that speak of votes end here: "his vote", "she voted"."""
_WORDS = rf"v\b|vt[le]|ovte|{VERBS}|{UNDOING}|(?:{SLIPPED})\b|rvs|null|abstain|sleep|skip|(?:switch|chang)\w* to "
"""Words that mean a vote only where something sets them off."""

_VOTE = regex(f"v{_AFTER_V}")
_OTHER_WORD = regex(rf"[\W_](?:un|no)?(?:{_WORDS})")
_PLAIN_VOTE = regex(f"v{_NOT_TALK}{_AFTER_V}")
_CALL = r"(?:(?:(?<=@)|(?<=\n[!/]))[\w-]{1,30}|(?<=\n) *mod[\w-]{0,27})"
"""On a bot or the moderator."""
_MARKED_WORD = regex(
    rf"[\n/!.$~%&+\\#*_`\[\]{{<:@](?![\n.]|(?<![\n\[\]{{<]) |$)"
    rf"(?:(?:(?<!\n)|(?<=[\[\]{{<]) |{_CALL}[,:]? [/!]?)(?:un|no[ _-]?)?(?:{_WORDS})"
    rf"|(?<=\n)no[ _-]?(?:{VERBS}))"
)
_COLON = regex("[:=→⇒➡>]")
_BEFORE_COLON = regex(rf"\b(?:un|no)?(?:{_WORDS}).{{0,12}}$")
_INSTEAD = regex(rf"\b(?:{INSTEAD})\b")

_WORD_OF_TALK = regex(r"(?<= )vot(?:e|ing)\b")
_BARE_WORD = regex(r"[a-z]+(?:'(?:[stmd]|re|ve|ll))?")
_PART_OF_COMMAND = regex(rf"{UNDO}|tak(?:e|ing)|back|off|un|de|anti|not?|gets?|has|have|is|mod|actually|mean|nvm|jk")
"""With the word for voting these may make a command, and the last four end a clause."""
_REACH = 120


def may_vote(html: str) -> bool:
    text = html.replace("<br>", "\n")
    has_markup = "<" in text
    if has_markup:
        if _MAY_MISLEAD.search(text.lower()):
            return True
        text, has_markup = without_tags(text), has_style(text)
    return has_hint(visible(decoded(text)), has_markup)


def has_hint(text: str, has_markup: bool, after_vote: bool = False) -> bool:
    typed = "\n" + as_latin(unmarked(text))
    text = typed.lower()
    if "##" in text or "🗳" in text or (after_vote and _INSTEAD.search(text)):
        return True
    if has_markup or len(text) != len(typed):
        return bool(_VOTE.search(text) or _OTHER_WORD.search(text))
    return (
        any(not _is_talk(typed, text, found.start()) for found in _PLAIN_VOTE.finditer(text))
        or bool(_MARKED_WORD.search(text))
        or any(_BEFORE_COLON.search(text, max(at.start() - 24, 0), at.start()) for at in _COLON.finditer(text))
    )


def _is_talk(typed: str, text: str, at: int) -> bool:
    """Whether this is a plain "vote", with no colon after it, in a clause that is not the writer's own vote."""
    if not _WORD_OF_TALK.match(typed, at) or _COLON.search(text, at, at + _REACH) or "[" in text or "{" in text:
        return False
    for word in reversed(text[max(at - _REACH // 2, 0) : at - 1].split(" ")[1:]):
        if not _BARE_WORD.fullmatch(word) or _PART_OF_COMMAND.fullmatch(word):
            return False
        if word not in LEADING:
            return True
    return False
