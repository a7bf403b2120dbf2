"""Other players' names in a role, as in "Town Lover (with Eve)". They are no powers, and no flip shows them."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

_LINK = (
    r"(?:(?:paired|partnered|linked|in love|masoned|neighbou?red)\s+)?"
    r"(?:with|w/|to|of|for|and|&|partners?(?: is| are)?|target|mark)\s*:?\s*"
)


class Partners(NamedTuple):
    role: str
    """The role without the words that name them."""
    names: tuple[str, ...] = ()
    words: str = ""
    """Those words, such as "with Eve"."""


class PartnerFinder:
    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(set(filter(None, names)), key=len, reverse=True)

    @cached_property
    def _name(self) -> re.Pattern[str]:
        return re.compile(rf"(?<!\w)@?(?:{'|'.join(map(re.escape, self.names))})(?!\w)", re.IGNORECASE)

    @cached_property
    def _clause(self) -> re.Pattern[str]:
        names = rf"{self._name.pattern}(?:\s*(?:,|&|/|,?\s*and)\s*{self._name.pattern})*"
        in_brackets = rf"\s*[(\[]\s*(?P<inside>(?:{_LINK})?{names})\s*[)\]]"
        after_a_link = rf"[\s,;:–—-]+(?P<linked>{_LINK}{names})"
        return re.compile(f"{in_brackets}|{after_a_link}", re.IGNORECASE)

    def is_named_in(self, text: str) -> bool:
        return bool(self.names and self._name.search(text))

    def split(self, text: str) -> Partners:
        found = self._clause.search(text) if self.names else None
        if not found:
            return Partners(text)
        words = found["inside"] or found["linked"]
        return Partners(text[: found.start()] + text[found.end() :], tuple(self._name.findall(words)), words)

    def without_names(self, text: str) -> str:
        return re.sub(rf"(?i){self._name.pattern}(?:['’]s)?", "", text) if self.names else text
