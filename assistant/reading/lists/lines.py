"""A pasted list as plain lines: without its markup, its title and its numbering."""

import csv
import re
from typing import NamedTuple

from assistant.model.errors import InputError
from assistant.model.plumbing.patterns import regex

MAX_LIST = 100_000
MAX_LINES = 1_000
HEADER_LINES = 5
LONGEST_ROW = 1_000

BULLET = regex(
    r"^(?:[•·▪◦‣●]\s*|[-*+–—]\s+|[(\[]?#?\d{1,3}(?:[.):\]]+\s+|[.)]+(?=\D)|\s+[-–]\s+|\s*\t+|[,;](?!\d{3}))|#\d{1,3}\s+)"
)
_TAGS = "b|i|u|colou?r|size|font|url|user|mention|center|left|right|area|spoiler|quote|code|indent|o?list|ul|ol|table"
_STRUCK = regex(r"\[(s|strike)\][^\n]{0,200}?\[/\1\][ \t>→-]*|~~[^\n~]{1,200}~~[ \t>→-]*", re.IGNORECASE)
_TAG = regex(rf"\[/?(?:{_TAGS})(?:[= ][^\]\n]{{0,300}})?\]|\[/(?:\*|li|tr)\]|^```\w*$|\x00|\*\*", re.I | re.M)
_NEW_LINE = regex(r"\n?\[(?:\*|li|tr)\]", re.IGNORECASE)
_NEXT_CELL = regex(r"\[/t[dh]\]\s*\[t[dh]\]", re.IGNORECASE)
_CELL_TAG = regex(r"\[/?t[dh]\]", re.IGNORECASE)
_LINK = regex(r"\[([^\]\n]{1,100})\]\(https?://[^)\s]{1,300}\)")
_QUOTED_CELL = regex(r'(?<![^\n,;\t])"(?!\s)(?:[^"]|"")++"(?![^\n,;\t])')
"""As a spreadsheet writes one that has several lines."""
_RULE = regex(r"[-=_|:+~*\s]{3,}|sep=.")
_UNDER_A_TITLE = regex(r"\A(?P<title>[^\n,]+)\n\n+(?=(?:.+\n){2}.)")
_PLAYERS = (
    r"(the )?((living|alive|current|remaining|final) )?"
    r"(players?|names?|usernames?|roster|sign[- ]?ups?|playerlist|participants|entrants|contestants|cast)"
    r"( ?(list|names?|alive|remaining))?"
)
_COLUMNS = {
    "name": regex(rf"(?i){_PLAYERS}( ?\(.*\))?:?"),
    "role": regex(r"(?i)(roles?( ?name)?|flip):?"),
    "side": regex(r"(?i)(side|alignment|faction|team):?"),
}
TITLE = regex(rf"(?i)({_PLAYERS}( (and|&) roles)?|roles?( list)?|(the )?setup|alive|living|dead)( ?\(.*\))?:?")
PLAYERS_TITLE = regex(rf"(?i)({_PLAYERS}|signed up|(still )?alive|(the )?living|in(?=:))( ?[(\[]?[\d/]+[)\]]?)?:?")
ONLOOKERS = regex(r"(?i)(spectators?|specs|observers?|coach(es)?|(co-?)?hosts)( ?\(.*\))?:?")
RESERVES = regex(r"(?i)(replacements?|reserves?|backups?|subs|substitutes?)( ?\(.*\))?(?::(?P<names>.*))?")


class PastedList(NamedTuple):
    lines: list[str]
    reserves: list[str]
    """The lines under a heading such as "Replacements"."""
    title: str
    """A first line that stood apart. It is in `lines` too."""


def pasted_lines(text: str) -> PastedList:
    if len(text) > MAX_LIST:
        raise InputError(f"That list has more than {MAX_LIST:,} characters. Paste only the players and their roles.")
    text = _LINK.sub(r"\1", _TAG.sub("", _STRUCK.sub("", text.replace("\r\n", "\n").replace("\u00a0", " "))))
    text = _CELL_TAG.sub("", _NEW_LINE.sub("\n", _NEXT_CELL.sub("\t", text)))
    text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    text = re.sub(r"[^\S\n]{12,}", "\t", text)  # Long gaps make patterns slow.
    trimmed = (raw.strip(" \t\ufeff\u200b,;|") for raw in text.splitlines())
    kept = [re.sub(r"^#{1,4} (?=\D)", "", line) for line in trimmed if not _RULE.fullmatch(line)]
    apart = _UNDER_A_TITLE.match("\n".join(kept).strip())
    lines = _without_onlookers(list(filter(None, kept)))
    entries = one_a_line(lines[0]) if len(lines) == 1 else lines
    if len(entries) > MAX_LINES or any(len(entry) > LONGEST_ROW for entry in entries):
        size = f"more than {MAX_LINES:,} lines, or an entry of more than {LONGEST_ROW:,} characters"
        raise InputError(f"That list has {size}. Paste only the players and their roles.")
    title = apart["title"] if apart and not BULLET.match(apart["title"]) else ""
    for index, line in enumerate(lines):
        if heading := RESERVES.fullmatch(line):
            return PastedList(lines[:index], list(filter(None, [heading["names"], *lines[index + 1 :]])), title)
    return PastedList(lines, [], title)


def _without_onlookers(lines: list[str]) -> list[str]:
    """Their part of the list runs to the next heading."""
    kept, is_theirs = lines[:1], False
    for line in lines[1:]:
        is_theirs = bool(ONLOOKERS.fullmatch(line)) or (
            is_theirs and not (TITLE.fullmatch(line) or RESERVES.fullmatch(line))
        )
        kept += [] if is_theirs else [line]
    return kept


def table_in(lines: list[str]) -> list[dict[str, str]] | None:
    """Under a row of headings, each row's `name`, and any `role` and `side`. Other columns are passed over."""
    for index, line in enumerate(lines[:HEADER_LINES]):
        delimiter = max(",;\t|", key=line.count)
        head, *rows = (cells_of(each, delimiter) for each in lines[index:])
        columns = {key: n for n, cell in enumerate(head) for key, words in _COLUMNS.items() if words.fullmatch(cell)}
        if "name" in columns and len(head if rows else columns) > 1:
            filled = (row + [""] * len(head) for row in rows if row != head)
            return [{key: row[n] for key, n in columns.items()} for row in filled if row[columns["name"]]]
    return None


def cells_of(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def split_outside_brackets(text: str, separator: str, limit: int = 0) -> list[str]:
    """`separator` is a pattern. Quotes shield it too."""
    pieces: list[str] = []
    start = 0
    for found in re.finditer(rf'\([^()]*\)|\[[^\[\]]*\]|"[^"]*"|(?P<cut>{separator})', text):
        if found["cut"] is not None and (not limit or len(pieces) < limit):
            pieces.append(text[start : found.start()])
            start = found.end()
    return [piece.strip() for piece in (*pieces, text[start:])]


def one_a_line(line: str) -> list[str]:
    """The entries of a list that is all in one line."""
    entries = re.sub(r"(?i)^players?:", "", line)
    numbered = split_outside_brackets(entries, r"[,;]?\s(?=\d{1,3}[.)]\s)")
    if re.match(r"\s*@[^,;]+ @", entries):
        return split_outside_brackets(entries.strip(), r"[,;]?\s+(?=@)")
    return numbered if numbered[1:] else split_outside_brackets(entries, ";" if ";" in line else r"[,\t]")


def is_numbered(lines: list[str]) -> bool:
    marked = sum(bool(BULLET.match(line)) for line in lines)
    return marked > 1 and marked * 2 > len(lines)
