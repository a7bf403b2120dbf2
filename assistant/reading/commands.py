"""The votes, unvotes and signups in a post."""

import re

from assistant.model.commands import Command
from assistant.model.marker import Marker
from assistant.reading.markup import Line, TooLarge, check_size, styled_lines, text_of, without_quotes, without_tags
from assistant.reading.phrases import phrases_of
from assistant.reading.signups import LOCATION, as_signup, one_location, signups_in
from assistant.reading.votes import votes_in

MAX_COMMANDS = 200
"""A post with more is monstrous too: each costs a search through the names."""

_EMPHASIS = re.compile(r'<(?:b[ >]|strong|h[1-6])|font-weight|vote["\' ][^<>]{0,80}>|bbcode-b|class=(?:bb)?vote')
_HINT = re.compile(r"v(?:o+t|toe|oe|te|\])|nv\b|ovte|(?:hammer|lynch|elim|eliminate|elect) ?:")
_PLAIN_HINT = re.compile(r"vote(?:(?<=unvote)|(?<=#vote)|(?<=# vote)|(?<=[\[\]]vote)|\s*(?:[:<&\]]))|\[(?:un?)?v[\]=:]")
_COUNT_HEADING = re.compile(
    r"\W*(?:day \d+\W+)?(?:(?:final|corrected) )?(?:vote ?count|sign-?up|correction)", re.IGNORECASE
)


def read_commands(html: str, *, signups: bool = False) -> tuple[Command, ...]:
    """A post's commands, in its order. With `signups`, also Guardians' signups, which a vote on a location is too."""
    try:
        check_size(html)
        html = without_quotes(html)
        if not (_may_vote(html.lower()) or (signups and LOCATION.search(without_tags(html, " ")))):
            return ()
        lines = styled_lines(html)
        commands = _commands(_without_our_drafts(lines) if "(mafiamod:" in html else lines, signups)
    except TooLarge:
        return (Command("vote", "", "", "too-large"),)
    return tuple(one_location(commands) if signups else commands)


def _may_vote(lowered: str) -> bool:
    """False for most posts, and far cheaper than reading them."""
    if _EMPHASIS.search(lowered):
        return bool(_HINT.search(without_tags(lowered)))
    return ("vote" in lowered or "v]" in lowered) and bool(_PLAIN_HINT.search(lowered))


def _commands(lines: list[Line], signups: bool) -> list[Command]:
    worded = [(line, text) for line in lines if (text := "".join([run[0] for run in line]).strip().lower())]
    found: list[Command] = []
    for number, (line, text) in enumerate(worded, 1):
        here: list[Command] = []
        if _HINT.search(text):
            below = phrases_of(worded[number][0]) if text.endswith(":") and number < len(worded) else []
            here = votes_in(phrases_of(line), below)
        if signups and LOCATION.search(text):
            here = [as_signup(command) for command in here]
            if all(command.kind != "signup" for command in here):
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
