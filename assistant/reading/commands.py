"""The votes, unvotes and signups in a post."""

import re

from assistant.model.commands import Command
from assistant.model.marker import Marker
from assistant.reading.markup import (
    Line,
    TooLarge,
    check_size,
    last_quote,
    plain_lines,
    styled_lines,
    text_of,
    visible,
    without_quotes,
    without_tags,
)
from assistant.reading.phrases import phrases_of
from assistant.reading.signups import SIGNUP_HINT, as_signup, one_location, signups_in
from assistant.reading.votes import votes_in

MAX_COMMANDS = 200
"""A post with more is monstrous too: each costs a search through the names."""

_EMPHASIS = ("font-weight", 'vote"', "<b>", "<strong", "<b ", "<h", "bbcode-b", "vote'", "vote>", '"vote ', "bbvote")
_HINT = re.compile(r"v(?:o+t|.ote|o.te|toe|oe|te|\])|nv\b|ovte|(?:hammer|lynch|elim|eliminate|elect|rvs) ?:")
_PLAIN_HINT = re.compile(r"vote(?:(?<=unvote)|(?<=#vote)|(?<=# vote)|(?<=[\[\]]vote)|\s*(?:[:<&\]]))|\[(?:un?)?v[\]=:]")
_COUNT_HEADING = re.compile(
    r"\W*(?:day \d+\W+)?(?:(?:final|corrected) )?(?:vote ?count|sign-?up|correction)", re.IGNORECASE
)


def read_commands(html: str, *, signups: bool = False) -> tuple[Command, ...]:
    """A post's commands, in its order. With `signups`, also Guardians' signups, which a vote on a location is too."""
    try:
        check_size(html)
        own = without_quotes(html)
        if own is not html and "</blockquote>" in html[-100:] and not plain_lines(own):
            return _swallowed(last_quote(html), signups)
        return _read(own, signups)
    except TooLarge:
        return (Command("vote", "", "", "too-large"),)


def _read(html: str, signups: bool) -> tuple[Command, ...]:
    if not (_may_vote(html.lower()) or (signups and SIGNUP_HINT.search(without_tags(html, " ")))):
        return ()
    lines = styled_lines(html)
    commands = _commands(_without_our_drafts(lines) if "(mafiamod:" in html else lines, signups)
    return tuple(one_location(commands) if signups else commands)


def _swallowed(quote: str, signups: bool) -> tuple[Command, ...]:
    """A forum closes a quote that was left open at the post's end, so that it takes in the reply and its vote."""
    quote = without_quotes(quote).rpartition("</cite>")[2]
    votes = [command for command in _read(quote, signups) if command.kind == "vote" and not command.doubt]
    if not votes or len(plain_lines(quote)) < 2:
        return ()
    return (votes[-1]._replace(doubt="broken-quote", firm=False, quoted=True),)


def _may_vote(lowered: str) -> bool:
    """False for most posts, and far cheaper than reading them."""
    if "<" in lowered.replace("<br>", ""):
        for mark in _EMPHASIS:
            if mark in lowered:
                return bool(_HINT.search(visible(without_tags(lowered))))
    return ("vote" in lowered or "v]" in lowered) and bool(_PLAIN_HINT.search(lowered))


def _commands(lines: list[Line], signups: bool) -> list[Command]:
    worded = [(line, text) for line in lines if (text := visible("".join([run[0] for run in line])).strip().lower())]
    found: list[Command] = []
    for number, (line, text) in enumerate(worded, 1):
        here: list[Command] = []
        if _HINT.search(text):
            below = phrases_of(worded[number][0]) if text.endswith(":") and number < len(worded) else []
            here = votes_in(phrases_of(line), below)
        if signups and SIGNUP_HINT.search(text):
            here = [as_signup(command) for command in here]
            if all(command.kind == "unvote" for command in here):
                here += signups_in(phrases_of(line), number == len(worded))
        for command in here:
            if not found or command != found[-1]:
                found.append(command)
        if len(found) > MAX_COMMANDS:
            raise TooLarge
    return found


def _without_our_drafts(lines: list[Line]) -> list[Line]:
    """Drop a pasted count from its heading to its marker: a moderator's note in it may well say "Vote: Name"."""
    kept: list[Line] = []
    heading = None
    for line in lines:
        text = text_of(line)
        if Marker.parse(text):
            del kept[len(kept) if heading is None else heading :]
            heading = None
            continue
        if heading is None and _COUNT_HEADING.match(text):
            heading = len(kept)
        kept.append(line)
    return kept
