"""Words with one slip of the fingers in them, such as "Lnych" and "Gaurd"."""

import re
from collections.abc import Iterator
from functools import cache

_REAL_WORDS = frozenset(
    """note noted notes noting dote doted dotes doting rote tote mote vole voles lunch lunching synch ate date fate hate
    late mate rate game gave gaze gape gale all ball call fall hall mall tall well will walk wail deep seep weep beep
    peep jeep keen keel kelp kept depend""".split()  # noqa: SIM905
)
"""One slip away from a word that we look for, but far more likely to be meant as they stand."""


def with_slips(spelling: str) -> str:
    """A pattern for a word as it is, or with one letter added, left out, changed or swapped with the next."""
    return "|".join(dict.fromkeys(_variants(spelling)))


def _variants(word: str) -> Iterator[str]:
    yield f"{word}[a-z]"
    for place in range(len(word)):
        before, after = word[:place], word[place + 1 :]
        yield f"{before}[a-z]?{after}"
        yield f"{before}[a-z]{word[place:]}"
        yield f"{before}{after[:1]}{word[place]}{after[1:]}"


def corrected(text: str, spellings: tuple[str, ...]) -> str:
    """The text, with each word that is one slip away from one of these spellings replaced by it."""

    def correct(word: re.Match[str]) -> str:
        is_meant = word[0].lower() in spellings or word[0].lower() in _REAL_WORDS
        return word[0] if is_meant else str(word.lastgroup)

    return _any_of(spellings).sub(correct, text)


@cache
def _any_of(spellings: tuple[str, ...]) -> re.Pattern[str]:
    groups = "|".join(f"(?P<{spelling}>{with_slips(spelling)})" for spelling in spellings)
    return re.compile(rf"(?<![\w'’])(?=[a-z]{{3}})(?:{groups})(?![\w'’])", re.IGNORECASE)
