"""A role as moderators write it, such as "Town 2-Shot Odd-Night Vigilante", to a `Role`.

No word is dropped and nothing is guessed: what is not understood makes a part by hand.
"""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache

from assistant.model.parts import SIDE_KILL
from assistant.model.plumbing.patterns import regex
from assistant.model.roles import SERIAL_KILLER, TOWN, Ability, Part, Role, Side
from assistant.reading.roles.abilities import abilities_in
from assistant.reading.roles.terms import Sort, Term, key, near_spelling, terms_in

_NO_PART = (Sort.SIDE, Sort.GOON, Sort.PADDING)
_INITIALS = regex(r"\b[a-z](?:\.[a-z])+\b\.?", re.IGNORECASE)
_PUNCTUATION = (Sort.OPEN, Sort.CLOSE, Sort.COMMA)


@lru_cache(maxsize=1024)
def read_role(text: str, side: str | None = None) -> Role:
    """`side` is the player's own `side` key, which wins over the role's words."""
    plain = _plain(text)
    terms = list(terms_in(plain))
    own = side_called(side) if side else _only_side(terms)
    terms = [_in_view_of(own, term) for term in terms]
    traitor = any(term.sort is Sort.TRAITOR for term in terms)
    abilities, kill_limits = abilities_in(terms, own_kill=own == SERIAL_KILLER)
    kills = own == SERIAL_KILLER or (own is not None and own.is_group and not traitor)
    kill = Ability(SIDE_KILL, kill_limits) if kills else None
    return Role(text, own, abilities, kill, traitor, _title(plain, terms))


def side_in(role: str) -> Side | None:
    """The side that a role names. None if it names none, or more than one."""
    return read_role(role).side


def side_called(typed: str) -> Side:
    """A `side` key: a usual side under its proper name, or the game's own, such as "cult"."""
    terms = [term for term in terms_in(_plain(typed)) if term.sort not in (Sort.PADDING, *_PUNCTUATION)]
    return Side(" ".join(term.side or term.text.casefold() for term in terms) or typed.casefold())


def part_called(typed: str) -> Part | None:
    """The one part that these words name."""
    parts = [term.part for term in terms_in(_plain(typed)) if term.sort is not Sort.MODIFIER]
    return parts[0] if len(parts) == 1 else None


def respelt(text: str) -> str | None:
    """The role with each unknown word changed to a known one that is near it, if any is. For a "Did you mean"."""
    mended = plain = _plain(text)
    for term in reversed(list(terms_in(plain))):
        if term.sort is Sort.UNKNOWN and (near := near_spelling(term.text)):
            mended = mended[: term.start] + near + mended[term.start + len(term.text) :]
    return mended if mended != plain else None


def _plain(text: str) -> str:
    visible = "".join(char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) != "Cf")
    return " ".join(_INITIALS.sub(lambda found: found[0].replace(".", ""), visible).split())


def _only_side(terms: list[Term]) -> Side | None:
    named = {term.side for term in terms if term.side}
    return named.pop() if len(named) == 1 else None


def _in_view_of(side: Side | None, term: Term) -> Term:
    """A word that contradicts the side is not understood: a Town Goon Cop or a Town Traitor Cop is no Cop."""
    if term.side and not (side and set(term.side.split()) <= set(side.split())):
        return replace(term, sort=Sort.UNKNOWN)
    if term.sort is Sort.GOON and side == TOWN:
        return replace(term, sort=Sort.UNKNOWN)
    if term.sort is Sort.TRAITOR and side and not side.is_group:
        return replace(term, sort=Sort.UNKNOWN)
    if term.sort is Sort.UNKNOWN and side and term.text.isalpha() and key(term.text) in side.split():
        return replace(term, sort=Sort.SIDE)
    return term


def _title(plain: str, terms: list[Term]) -> str:
    """The text without the words for its side, or the punctuation that only they needed."""
    for term in reversed(terms):
        if term.sort in _NO_PART:
            plain = plain[: term.start] + plain[term.start + len(term.text) :]
    plain = re.sub(r"[(\[][\W_]*[)\]]|(?<!\S)[-–—]+(?!\S)", "", plain).strip(" ,:;/-–—#")
    return " ".join(re.sub(r"^\(([^()]*)\)$", r"\1", plain).split())
