"""What players say besides their votes: questions for the moderator, confirmations, joining and being away."""

import re
from typing import Literal

from assistant.reading.markup import plain_lines


def mod_questions(html: str) -> list[str]:
    return [line for line in plain_lines(html) if re.search(r"(?i)@mod\b|^mod[:,]", line)]


def is_confirmation(html: str) -> bool:
    return any(re.match(r"(?i)/?confirm", line) for line in plain_lines(html))


def read_join(html: str) -> Literal["in", "out"] | None:
    found = re.search(r"(?im)^/(?:pre-)?(in|out)\b(?! to spec)", "\n".join(plain_lines(html)))
    return None if not found else "in" if found[1].lower() == "in" else "out"


def says_away(html: str) -> str | None:
    return next((line for line in plain_lines(html) if re.search(r"(?i)\bv/la\b|away until", line)), None)
