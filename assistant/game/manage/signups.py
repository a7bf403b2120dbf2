"""Who is to play: from a pasted list, or from a signup thread."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from assistant.model.errors import InputError
from assistant.model.post import Thread
from assistant.model.text import counted, listed, same_key
from assistant.reading.talk import read_join

HEADER_LINES = 5
LONGEST_ROW = 500
_BULLET = re.compile(r"^(?:\[\*\]\s*|[•·▪◦‣●]\s*|[-*+–—]\s+|\(?#?\d{1,3}(?:[.):\]]+\s+|[.)]+(?=\D)|\s+[-–]\s+|\t+))")
_TAG = re.compile(r"\[/?o?list[^\]\n]{0,9}\]|^```\w*$|\x00", re.IGNORECASE | re.MULTILINE)
_UNDER_A_TITLE = re.compile(r"\A[^\n,]+\n\n+(?=(?:.+\n){2}.)")
_TITLE = re.compile(
    r"(?i)(the )?((living|current) )?(players?|names?|usernames?|roster|sign-?ups?|playerlist)( list)?( ?\(.*\))?|.*:"
)
_RESERVES = re.compile(r"(?i)(replacements?|reserves?|backups?|subs|substitutes?)( ?\(.*\))?:?")


class Signups(NamedTuple):
    players: list[str]
    replacements: list[str]


def read_list(text: str) -> Signups:
    """Names as people paste them: one a line or with commas, numbered or bulleted, perhaps under a title."""
    text = _UNDER_A_TITLE.sub("", _TAG.sub("", text.replace("\r\n", "\n")).strip())
    lines = [line for raw in text.splitlines() if (line := raw.strip(" \t\u00a0\ufeff,;"))]
    cut = next((index for index, line in enumerate(lines) if _RESERVES.fullmatch(line)), len(lines))
    return Signups(_names(_under_header(lines[:cut])), _names(lines[cut + 1 :]))


def _under_header(lines: list[str]) -> list[str]:
    """What follows a heading such as "Players"; of a table, the column with that heading."""
    for index, line in enumerate(lines[:-1][:HEADER_LINES]):
        delimiter = max(",;\t", key=line.count)
        head, *rows = csv.reader((each[:LONGEST_ROW] for each in lines[index:]), delimiter=delimiter)
        column = next((place for place, cell in enumerate(head) if _TITLE.fullmatch(cell.strip())), None)
        if column is not None:
            return lines[index + 1 :] if len(head) == 1 else [row[column] for row in rows if row[column:]]
    return lines


def _names(lines: list[str]) -> list[str]:
    marked = [line for line in lines if _BULLET.match(line)]
    if len(marked) * 2 > len(lines) and len(marked) > 1:  # What stands above the list is its title.
        lines = lines[lines.index(marked[0]) :]
    if len(lines) == 1:
        lines = re.split(r"[,;\t]|\s(?=\d{1,3}[.)]\s)", re.sub(r"(?i)^players?:", "", lines[0]))
    names = (_BULLET.sub("", line.strip()).strip().removeprefix("@") for line in lines)
    return [name[1:-1] if len(name) > 2 and name[0] == name[-1] == '"' else name for name in names if name]


def read_signups(thread: Thread, moderators: Sequence[str], seats: int | None) -> Signups:
    """Those who are in, in the order in which they joined. Latecomers and those who offer it are replacements."""
    joined: dict[str, str] = {}
    reserves: dict[str, str] = {}
    hosts = {same_key(name) for name in moderators}
    for post in thread.posts:
        key = same_key(post.author)
        word = None if key in hosts else read_join(post.last_html)
        for way, those in (("in", joined), ("reserve", reserves)):
            if word == way:
                those.setdefault(key, post.author)
            elif word:
                those.pop(key, None)
    names, offered = list(joined.values()), list(reserves.values())
    if len(names) < (seats or 0):
        raise InputError(_too_few(names, offered, seats or 0))
    return Signups(names, offered) if seats is None else Signups(names[:seats], names[seats:] + offered)


def _too_few(names: list[str], offered: list[str], seats: int) -> str:
    aside = f" Only offering to replace: {listed(offered)}." if offered else ""
    return (
        f"Too few have signed up: {len(names)} for {counted(seats, 'seat')}. In so far: {listed(names)}.{aside} "
        f"Wait for {seats - len(names)} more, or give the players as a list."
    )
