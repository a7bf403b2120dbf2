"""The votes and unvotes in one line of a post."""

import re
from collections.abc import Iterator

from assistant.model.commands import Command, Doubt
from assistant.reading.phrases import Phrase
from assistant.reading.tags import BOLD, VOTE_TAG

MAX_SHOWN_CHARACTERS = 200
"""How much of a command's words is kept, to show to the moderator."""

_VOTE = r"(?:v+o+t+e+|vtoe|voet|ovte|vot[ew]w?(?=:)|vot(?=:)|voe(?=:)|vte(?=:))"
KEYWORD = re.compile(
    rf"(?<![^\W_])(?:(?P<un>u+n+[- ]?(?:{_VOTE}|vot|voting)|unv|uvote|nuvote)(?:(?={_VOTE})|(?![^\W_]))"
    rf"|(?:re-?|self-?|hammer)?{_VOTE}(?![^\W_]))|(?<=unvote)vote\b",
    re.IGNORECASE,
)
_COLON = re.compile(r"\s?[:;=：]|\s?[-–—]+>?\s")
_SENTENCE_END = re.compile(r"[.!?;,:()]|\s[-–—]+\s")
_WORD = re.compile(r"[\w'’]+")
_LEADS = frozenset(
    """i i'll ill will shall hereby now and then so but ok okay fine well anyway anyways also still again therefore thus
    hammer confirm random re rvs omgus serious seriously official officially real final policy pressure self sheep
    ebwop edit pedit oh yeah yes sure right""".split()  # noqa: SIM905
)
"""Words before "vote" that leave it a vote."""
_TURNS = re.compile(
    r"\b(?:never|not|no|don'?t|won'?t|didn'?t|can'?t|would|could|should|might|may|must|if|why|who|when|intent|to|fake"
    r"|mock|pseudo|vig|dayvig|proxy|his|her|their|your|this|that|the|a|mod|last|first|previous|current|i'?d)\b",
    re.IGNORECASE,
)
"""Words before "vote:" that turn it into something else."""
_TALK = re.compile(
    r"\W{0,3}(?:counts?|counter|count\d|tally|totals?|history|analysis|records?|log|logic|list|summary|tags?|compilation"
    r"|patterns?|hopping|stands?|stays?|remains?|is|was|has|will|on|in|at|from|with|if|by|and|or|of)\b",
    re.IGNORECASE,
)
_COUNT_ROW = re.compile(r"[(\[]\d{1,3}(?: votes?)?[)\]] ?[:–—-] ?\S")
_FILLER = re.compile(r"^(?:to hammer|to lynch|to eliminate|for)\b:? (?=\S)", re.IGNORECASE)
_STRAY_TAG = re.compile(r"\[[/\\]\w{0,7}[\]}]?$|\[\w{1,6}[/\\]\]$")
_TYPED_VOTE = re.compile(
    r"\[(?:(?P<un>unvote|unv|uv)|vote|v)(?:\]|=|: ?)(?P<name>[^\[\]]{0,80})"
    r"(?P<end>\[[/\\]?(?:un?)?v(?:ote)?/?\]?|\]|\[|$)",
    re.IGNORECASE,
)
_TYPED_BOLD = re.compile(r"[\[{][/\\]?b[/\\]?[\]}]", re.IGNORECASE)
_HASHES = re.compile(r"## ?(?=(?:un)?vote)", re.IGNORECASE)
_PLAIN = re.compile(
    r"/?(?:unvote\b(?::? ?[^\s,;]{1,30})?[.,;]?(?: (?=vote))?)?(?P<vote>vote ?: ?\S.{0,60})?", re.IGNORECASE
)
_MAX_NAME_WORDS = 4


def votes_in(phrases: list[Phrase], next_line: list[Phrase]) -> list[Command]:
    found: list[Command] = []
    for index, phrase in enumerate(phrases):
        after = phrases[index + 1 : index + 2]
        if phrase.emphasis == VOTE_TAG:
            found += _tagged(phrase, after)
        elif phrase.emphasis == BOLD:
            found += _bold(phrase, after or [below for below in next_line[:1] if below.emphasis])
        else:
            found += _typed_tags(phrase.text, phrase.doubt or "plain")
    return found or _unmarked(phrases)


def _command(unvote: bool, name: str, text: str, doubt: Doubt | None, firm: bool = True) -> Command:
    name = _STRAY_TAG.sub("", name[:MAX_SHOWN_CHARACTERS]) if name.count("[") == 1 else name[:MAX_SHOWN_CHARACTERS]
    return Command("unvote" if unvote else "vote", name.strip(), text[:MAX_SHOWN_CHARACTERS], doubt, firm)


def _tagged(phrase: Phrase, after: list[Phrase]) -> Iterator[Command]:
    """Whatever a vote tag holds is meant as a command, also one typed into it again: "UNVOTE: vote: Pike"."""
    text, unvote, start = phrase.text, False, 0
    while keyword := KEYWORD.match(text, start):
        if unvote and not keyword["un"]:
            yield _command(True, "", text, phrase.doubt)
        unvote, start = bool(keyword["un"]), keyword.end()
        while start < len(text) and text[start] in " :,;":
            start += 1
    name = text[start:]
    if not unvote and not name and after and not after[0].emphasis:
        name = after[0].text
    yield _command(unvote, name, text, phrase.doubt)


def _bold(phrase: Phrase, after: list[Phrase]) -> Iterator[Command]:
    text = phrase.text
    if typed := list(_typed_tags(text, phrase.doubt)):
        yield from typed
        return
    keywords = _commanding(text)
    for index, (keyword, plainly) in enumerate(keywords):
        last = index + 1 == len(keywords)
        rest = text[keyword.end() : None if last else keywords[index + 1][0].start()]
        colon = _COLON.match(rest)
        name = _FILLER.sub("", rest[colon.end() if colon else 0 :].strip())
        if keyword["un"]:
            yield _command(True, name.strip(" ,;."), text, phrase.doubt)
        elif name.strip(",."):
            short = len(name.split()) <= _MAX_NAME_WORDS
            if not _COUNT_ROW.search(name) and (colon or not name.endswith("?")):
                yield _command(False, name, text, phrase.doubt, plainly and (bool(colon) or short))
        elif last and after and plainly and after[0].emphasis != VOTE_TAG:
            # The bold stopped short of the name.
            name = after[0].text
            if colon or name.startswith(":") or len(name.split()) <= _MAX_NAME_WORDS:
                doubt = phrase.doubt or after[0].doubt
                yield _command(False, name.lstrip(": "), f"{text} {name}", doubt, bool(colon))
        elif last and colon and plainly and not after:
            yield _command(False, "", text, phrase.doubt)


def _commanding(text: str) -> list[tuple[re.Match[str], bool]]:
    """Each "vote" or "unvote" that is not mere talk, and whether it opens its sentence."""
    found: list[tuple[re.Match[str], bool]] = []
    for keyword in KEYWORD.finditer(text):
        before = text[max(found[-1][0].end() if found else 0, keyword.start() - 80) : keyword.start()]
        clause = _SENTENCE_END.split(before)[-1].replace("’", "'")
        after = text[keyword.end() : keyword.end() + 20]
        colon = bool(_COLON.match(after))
        if before.endswith(('"', "“", "'")) or (not colon and not keyword["un"] and _TALK.match(after)):
            continue
        follows_unvote = bool(found and found[-1][0]["un"]) and not _TURNS.search(clause)
        if follows_unvote or _LEADS.issuperset(_WORD.findall(clause.lower())):
            opens = follows_unvote or colon or not _WORD.search(before)
            if colon or not found or found[-1][0]["un"] or keyword["un"]:
                found.append((keyword, opens))
        elif colon and not _TURNS.search(clause):
            found.append((keyword, False))
    return found


def _typed_tags(text: str, doubt: Doubt | None) -> Iterator[Command]:
    """`[v]Pike[/v]`, where the forum lacks the tag or it was mistyped."""
    if "[" in text:
        for tag in _TYPED_VOTE.finditer(text):
            if tag["un"] or tag["name"].strip():
                unvote = bool(tag["un"]) or tag["name"].strip().lower() == "unvote"
                yield _command(unvote, tag["name"], tag[0], doubt, firm=len(tag["end"]) > 1)


def _unmarked(phrases: list[Phrase]) -> list[Command]:
    """A line that is a command although "vote" is not bold: `##vote Pike`, or a plain `Vote: Pike`."""
    text = " ".join([phrase.text for phrase in phrases])
    doubt = next((phrase.doubt for phrase in phrases if phrase.doubt), None)
    if _HASHES.match(text):
        return list(_bold(Phrase(text, BOLD, doubt), []))
    if mistyped := _TYPED_BOLD.search(text):
        start = mistyped.end() if KEYWORD.match(text, mistyped.end()) else 0
        text = _TYPED_BOLD.split(text[start:])[0]
        return list(_bold(Phrase(text, BOLD, doubt or "plain"), []))
    plain = _PLAIN.fullmatch(text)
    if not plain or phrases[0].emphasis:
        return []
    name_is_bold = len(phrases) > 1 and phrases[1].emphasis and phrases[0].text.endswith(":")
    found = _bold(Phrase(text, BOLD, doubt or (None if name_is_bold else "plain")), [])
    return [command._replace(firm=len(command.name.split()) <= _MAX_NAME_WORDS) for command in found]
