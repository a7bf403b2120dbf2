"""Names in the moderators' lists, also those that no post has for its author."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from assistant.infer.posts.pasted_drafts import split_drafts
from assistant.infer.posts.statements import is_name
from assistant.model.fields import MAX_NAME
from assistant.model.post import Post
from assistant.model.seat import Seat
from assistant.reading.seats.names import Names

_BULLET = re.compile(r"(?:(?P<number>\d{1,3}) ?(?:[.):]+|-)|[ivx]{1,5}\)|[-*•·]|\[\*\]) ?")
_REMARK = re.compile(r" ?[(\[*]|,| [-–—:]|: | (?:replac|rep\.|repl\b)", re.IGNORECASE)
_ROLE_LIST = re.compile(r"\b(?:townie|goon|vanilla)\b", re.IGNORECASE)
_HEADING = re.compile(
    r"\b(?:players?|playerlist|alive|living|dead|spoiler|roster|confirmed|rules|deadline|mod)\b|vote|:$", re.IGNORECASE
)
_OUR_HEADING = re.compile(r"(?:(?P<living>Living players|Players)|Out of the game) \((?P<size>\d{1,3})\)|The players")
_OURS = re.compile(r"(?P<name>.+?)(?: \(replacing (?P<former>.+)\))?")
_OUR_FATE = re.compile(r"(?:: (?P<role>.+?))?(?:, (?:eliminated on|died on|died in|played at|out before) [^,]+)?$")
_NOT_VOTING = re.compile(
    r"\W*(?:\d+\W+)?(?:not? ?vot(?:ing|e)|(?:players|alive|living)(?=[\s\d()]*:))(?:\W+\d+\b(?=\W))?[\s:)\]~=–—-]*",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NO_NAME = re.compile(
    r"(?:none|nobody|no[- ]?one)\W*|n/?a|v/?la|every(?:one|body).*|[le]-\d+|\d{1,4}|.*\b(?:lynch|vot(?:e|ing)|vc\d).*",
    re.IGNORECASE,
)


class ListedName(NamedTuple):
    name: str
    former: str = ""
    """The earlier holders, in our own list."""
    role: str | None = None


class PlayerList(NamedTuple):
    post: Post
    entries: list[ListedName]
    ours: bool = False


def our_list(lines: list[str], kind: str, names: Names, seats: int = 0) -> list[ListedName]:
    """The players in our opening post, or the `seats` in our last. Markdown turns their numbers into markup."""
    draft = next((lines for marker, lines in split_drafts(lines) if marker and marker.kind == kind), [])
    entries = []
    for index, line in enumerate(draft):
        if heading := _OUR_HEADING.fullmatch(line):
            listed = draft[index + 1 : index + 1 + int(heading["size"] or seats)]
            entries += [_our_entry(each, names, is_bare=bool(heading["living"])) for each in listed]
    return entries


def _our_entry(line: str, names: Names, is_bare: bool) -> ListedName:
    line = re.sub(r"^(?:\d+\.|-) ", "", line)
    # A known name may hold a colon or a comma of its own.
    known = max((end for end in range(1, min(len(line), MAX_NAME) + 1) if _ends_name(line, end, names)), default=0)
    fate = None if is_bare else _OUR_FATE.search(line, known)
    whole = _OURS.fullmatch(line[: fate.start()] if fate else line)
    return (
        ListedName(whole["name"], whole["former"] or "", fate["role"] if fate else None) if whole else ListedName(line)
    )


def _ends_name(line: str, end: int, names: Names) -> bool:
    return line[end : end + 1] in ("", ":", ",") and bool(names.whole(line[:end]))


def names_in(text: str, names: Names) -> list[str]:
    """The names in "A, B and C". One that is known may have a comma or an "and" of its own."""
    parts = re.split(r"(, | and )", text)
    found, start = [], 0
    while start < len(parts):
        end = next((e for e in range(len(parts), start, -2) if names.whole("".join(parts[start:e]))), start + 1)
        found.append("".join(parts[start:end]))
        start = end + 1
    return list(filter(None, found))


def hand_made_list(lines: list[str], names: Names) -> list[ListedName]:
    """The longest run of lines that each name one player; among equals the first."""
    runs: list[list[tuple[str, bool]]] = [[]]
    last = 0
    for line in lines:
        bullet = _BULLET.match(line)
        number = int(bullet["number"]) if bullet and bullet["number"] else 0
        name, is_known = _entry(line, bullet, names)
        if not name or number < last or (number == 1 and runs[-1]):
            runs.append([])
        if name and (is_known or number or not _HEADING.search(line)):
            runs[-1].append((name, is_known or bool(number and _follows_heading(lines, line, number))))
        elif runs[-1]:
            runs.append([])
        last = number
    trimmed = [_trimmed(run) for run in runs]
    return [ListedName(name) for name in max(trimmed, key=len)]


def _entry(line: str, bullet: re.Match[str] | None, names: Names) -> tuple[str, bool]:
    for text in (line, line[bullet.end() :]) if bullet else (line,):
        pieces = names.split(text, ())
        if len(pieces) > 1 and isinstance(pieces[1], Seat) and not str(pieces[0]).strip(" *@"):
            rest = str(pieces[2])
            if not rest.strip(" .") or _REMARK.match(rest) or (len(pieces) > 3 and not rest.strip()):
                return pieces[1].name, True
    name = _REMARK.split(text)[0].strip()
    fits = is_name(name) and len(text) < 100 and (bullet or name == text.rstrip(" *")) and not _ROLE_LIST.search(name)
    return name if fits and not name.endswith((".", "!", "?")) else "", False


def _follows_heading(lines: list[str], line: str, number: int) -> bool:
    """Before anybody has posted, only its heading tells the list of players from any other."""
    above = lines.index(line) - number
    return above >= 0 and len(lines[above]) < 40 and bool(re.search(r"(?i)player|living|alive|roster", lines[above]))


def _trimmed(run: list[tuple[str, bool]]) -> list[str]:
    known = sum(is_known for _, is_known in run)
    return list(dict.fromkeys(name for name, _ in run)) if known > 1 and known * 3 >= len(run) else []


def unknown_names(lines: list[str], names: Names) -> Iterator[tuple[str, set[Seat]]]:
    """What stands among the commas of a count's rows and is not a known name, with the known ones beside it."""
    for line in lines:
        if len(line) > 1000 or ("," not in line and not _NOT_VOTING.match(line)):
            continue
        head = _NOT_VOTING.match(line)
        pieces = names.split(line[head.end() :] if head else line, ())
        masked = "".join("\0" if isinstance(piece, Seat) else piece for piece in pieces)
        if not head:
            row = re.match(r"[^,]{1,50}?(?:\d[\s)\]]*[:~(\[–—-]|\d ?[)\]]|:)[\s:~(\[–—-]*(?=[^:]*$)", masked)
            if not row or not re.search(r"\d", row[0]):
                continue
            masked = masked[row.end() :]
        known = [piece for piece in pieces if isinstance(piece, Seat)]
        beside = set(known[len(known) - masked.count("\0") :])
        parts = [part.strip(" .()[]*") for part in _ASIDE.sub("", masked.strip("( [")).split(",")]
        if head or parts.count("\0") * 2 >= len(parts):
            yield from ((p, beside) for p in parts if "\0" not in p and is_name(p) and not _NO_NAME.fullmatch(p))
