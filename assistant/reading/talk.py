"""What players say besides their votes: questions for the moderator, confirmations, joining and being away."""

import re
from typing import Literal

from assistant.reading.html.markup import TooLarge, plain_lines, styled_lines, text_of, without_quotes
from assistant.reading.html.tags import BOLD

_MOD = r"(?:mod(?:erator)?s?|co-?mod|host|gm)"
_MOD_WORD = re.compile(rf"\b{_MOD}\b")
_TO_MOD = re.compile(
    rf"(?<![\w.])@ ?{_MOD}\b|^\W{{0,3}}(?:(?:also|and|oh|hey|hi|dear|ps|btw|to(?: the)?)\W{{1,3}})?{_MOD} ?(?:[:,]"
    rf"|[-–—] )"
    rf"|[.!?] {_MOD}[:,] |, {_MOD}\?",
    re.IGNORECASE,
)
_TO_MOD_IN_BOLD = re.compile(
    rf"\W{{0,3}}(?:(?:also|and|oh|hey|hi|dear)\W{{1,3}})?{_MOD}\b(?![ -]?(?:note|edit|kill|confirm|error|meta"
    rf"|wifom)|['’]s)",
    re.IGNORECASE,
)
_CONFIRMS = re.compile(
    r"(?<![\w/])[/\\] ?(?:con)?firm(?:ed|ing)?\b|^\W{0,3}(?:i |role )?(?:hereby )?confirm(?:ed|ing"
    r"|s)?(?: (?:my )?role(?: pm)?)?(?:$|[.!,;)]| ?[^\w\s:?])",
    re.IGNORECASE,
)
_JOIN_WORD = re.compile(r"[/\\](?i:in|out|pre)")
_JOINS = re.compile(
    r"(?:^|(?<=[\s(*]))[/\\](?:pre[ -]?)?(?P<way>in|out)(?![\w/-])(?P<rest>[^.!/]{0,60})", re.IGNORECASE
)
_NOT_TO_PLAY = re.compile(
    r"\W{0,3}(?:(?:to|as|for|of|from) )?(?:(?:an?|the) )?(?:spec|watch|observ|replac|sub\b|substitut|back-?up"
    r"|co-?mod|mod|review|dead)",
    re.IGNORECASE,
)
_SPEAKS_OF = re.compile(
    r"\b(?:an|my|his|her|the|i['’]d|type|post|say|write|use|you|your|not|never|might|may|would|can['’]?t|don['’]?t) $",
    re.IGNORECASE,
)
_AWAY_WORD = re.compile(r"v[/\\]?la\b|l/a|away|access|offline|vacation|holiday|out of town")
_VLA = r"(?:v[/\\]?la|l/a)\b"
_SPAN = (
    r"(?:until|till?|'til|through|thru|from (?:\w+day|today|tomorrow|now|the \d|\w{0,9} ?\d)"
    r"|for (?:the|a|\w+ (?:days|weeks))"
    r"|this|next|today|tonight|tomorrow|over the|starting)\b"
)
_I_AM = r"(?:\bi(?: am|['’]?m| will|['’]ll| shall| have| need)|\bconsider me|\bput me)"
_OPENING = rf"(?:^\W{{0,3}}|\b{_MOD}\W{{1,3}}|[,:;(.-] ?|\b(?:so|also|and) )"
_GOING = (
    r"(?:(?:also|now|still|am|will|be|going|gonna|go|to|on|declaring|extending|my|a|semi|partial|officially|probably)"
    r"[ -]){0,6}"
)
_AWAY = re.compile(
    rf"{_I_AM} (?:\w+ )?{_GOING}{_VLA}|{_OPENING}{_GOING}{_VLA}"
    rf"(?:[ :-]{{1,3}}(?:{_SPAN}|\w{{0,9}} ?\d|on\b|due\b"
    rf"|because|for\b|\w+day)|[.!]*$)"
    rf"|(?:{_I_AM} |{_OPENING}){_GOING}(?:away|offline|out of town|vacation|holiday"
    rf"|(?:have )?(?:limited|no) (?:internet )?access)"
    rf" {_SPAN}",
    re.IGNORECASE,
)
_NOT_AWAY = re.compile(rf"\b(?:from|off|off of|no longer|not|was|back) (?:on |my )?{_VLA}|\?$", re.IGNORECASE)


def mod_questions(html: str) -> list[str]:
    """The lines that are addressed to the moderator."""
    html = without_quotes(html)
    lowered = html.lower()
    if not (("mod" in lowered or "host" in lowered or "gm" in lowered) and _MOD_WORD.search(lowered)):
        return []
    try:
        lines = styled_lines(html)
    except TooLarge:
        return []
    worded = [(text, text_of([run for run in line if run[1] & BOLD])) for line in lines if (text := text_of(line))]
    found = []
    for number, (text, bold) in enumerate(worded, 1):
        if _TO_MOD.search(text) or _TO_MOD_IN_BOLD.match(bold):
            only_calls = len(text.split()) == 1 and number < len(worded)
            found.append(f"{text} {worded[number][0]}" if only_calls else text)
    return found


def is_confirmation(html: str) -> bool:
    """Whether the post is a `/confirm`, or says as much."""
    return "firm" in html.lower() and any(_said(_CONFIRMS, line) for line in plain_lines(html))


def read_join(html: str) -> Literal["in", "out"] | None:
    """A signup thread's `/in` or `/out`: the last, where a post has both."""
    if not _JOIN_WORD.search(html):
        return None
    ways = [
        found["way"].lower()
        for line in plain_lines(html)
        for found in _said(_JOINS, line)
        if not _NOT_TO_PLAY.match(found["rest"])
    ]
    return None if not ways else "in" if ways[-1] == "in" else "out"


def _said(pattern: re.Pattern[str], line: str) -> list[re.Match[str]]:
    """The matches that are not spoken of, as in "type /in to join"."""
    return [
        found
        for found in pattern.finditer(line)
        if not _SPEAKS_OF.search(line[max(found.start() - 12, 0) : found.start()])
    ]


def says_away(html: str) -> str | None:
    """The line in which the poster says that they will be away."""
    html = without_quotes(html)
    if not _AWAY_WORD.search(html.lower()):
        return None
    for line in plain_lines(html):
        if any(_AWAY.search(part) and not _NOT_AWAY.search(part) for part in re.split(r"(?<=[.!?]) ", line)):
            return line
    return None
