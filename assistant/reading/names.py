"""A name as a person typed it, to a seat or to all its candidates."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from assistant.model.commands import Match
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.model.text import same_key
from assistant.reading import spelling
from assistant.reading.spelling import Spelling, key_of, spelling_of

MAX_TYPED_CHARACTERS = 200
"""Only this much of what follows "Vote:" is searched for a name."""
_MAX_WORDS = 8
_CLEAR_LEAD = 0.08
"""How much nearer one spelling must be than the next."""

Test = Callable[[str, Spelling], bool]
_WHOLE = "the whole name"
_SURE_STEPS: tuple[tuple[str, Test], ...] = (
    ("a part of the name", spelling.is_part),
    ("a part of the name", spelling.is_inner_part),
    ("initials", spelling.is_initials),
    ("a part of the name", spelling.is_short_part),
)
_GUESSES: tuple[tuple[str, Test], ...] = (
    ("its letters in order", spelling.is_in_order),
    ("a near spelling", spelling.is_pet_name),
)
_NO_ELIMINATION = re.compile(
    r"(?:to|for|a|fora)?(?:no(?:body|one)?(?:l[iy]n?ch(?:ing)?|elim(?:inat(?:ion|e))?|lim|exe(?:c|cut(?:ion|e))?|kill|hang|yeet)|sleep)"
)
_NOBODY = re.compile(r"nl|noone|nobody|skip|(?:lynch|eliminate)(?:noone|nobody)")
_CLAUSE_END = re.compile(r"[,;!?(\[]|\.\.| [-–—]+ |(?<=\w{4})\. ")
_CHOICE = re.compile(r" (or|and|&|\+) |(/)|(,)", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"['’]s\b|[^\w'’]+")
_COMMON = frozenset(
    """a an the this that these those i me my you your he him his she her it its we us our they them their who
    whoever what why how to for of on in at by with from off out up and or but so if as because is am are was be been do
    did has have had will would can not no yes now then here there again all any one some just too very more guy dude
    man mr mrs ms dr scum town mafia vote wagon lynch hammer mod player please l ok lol""".split()  # noqa: SIM905
)
"""Words of ordinary talk. Among other words, one of them is no part of a name."""


class Names:
    """The matcher for one game's seats. docs/reading.md gives its steps."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        self._seats = seats
        self._nicknames: dict[str, list[Seat]] = {}
        self.refresh()

    def refresh(self) -> None:
        """Take in a change to any seat's names."""
        self._exact: dict[str, list[Seat]] = {}
        self._whole: dict[str, list[Seat]] = {}
        self._spellings: list[tuple[Spelling, Seat]] = []
        for seat in self._seats:
            for name in (seat.name, *seat.aliases, *seat.former, *seat.accounts):
                self._exact.setdefault(same_key(name), []).append(seat)
                if (spelt := spelling_of(name)).key:
                    self._whole.setdefault(spelt.key, []).append(seat)
                    self._spellings.append((spelt, seat))

    def match(self, typed: str, votable: Collection[Seat], *, loosely: bool = True) -> Match:
        """Whom the text means. Unless `loosely`, it must start with a name that needs no guess."""
        typed = typed[:MAX_TYPED_CHARACTERS]
        if whole := self.whole(typed):
            return _choose(whole, votable, _WHOLE)
        found = self._one_name(typed, votable, loosely)
        return self._two_names(typed, votable) or found

    def whole(self, typed: str) -> list[Seat]:
        """The seats that have just this name, letter case, spacing and punctuation aside."""
        return self._exact.get(same_key(typed)) or self._whole.get(key_of(typed), [])

    def _two_names(self, typed: str, votable: Collection[Seat]) -> Match | None:
        """Both players of "A or B"."""
        for joint in list(_CHOICE.finditer(typed))[:3]:
            left, right = typed[: joint.start()], typed[joint.end() :]
            if joint[0].lower() == " or ":
                second = self._one_name(right, votable, loosely=False)
            else:  # After "A and" or "A," a sentence about B may follow.
                second = (key_of(right) not in _COMMON and self._sure(key_of(right), votable)) or Match()
            if second.seat:
                first = self._one_name(left, votable, loosely=True)
                if first.seat and first.seat is not second.seat:
                    return Match(candidates=(first.seat, second.seat), how="two names")
        return None

    def _one_name(self, typed: str, votable: Collection[Seat], loosely: bool) -> Match:
        pieces = typed.split()
        for count in range(min(len(pieces), _MAX_WORDS), 0, -1):
            start = " ".join(pieces[:count]).removeprefix("@")
            if not key_of(start) and (exact := self.whole(start) or self.whole(start[:-1])):
                return _choose(exact, votable, _WHOLE)
        words = _words(typed)
        sure, used = self._leading(words, votable)
        if not loosely or (sure.seat and (sure.how == _WHOLE or used == len(words))):
            return sure
        clause = _words(_CLAUSE_END.split(typed.lstrip("([ "), maxsplit=1)[0])
        longer = self._nearest(_starts(clause)[: max(len(clause) - used, 0)], votable) if used else None
        if longer and longer.seat and longer.seat is not sure.seat:
            return longer
        return sure if used else self._guess(clause, words, votable)

    def _leading(self, words: list[str], votable: Collection[Seat]) -> tuple[Match, int]:
        """What the longest run of words from the first means without a guess, and how many words that took."""
        for count in range(len(words), 0, -1):
            key = "".join(words[:count])
            is_talk = count < len(words) and (len(key) < 2 or _COMMON.issuperset(words[:count]))
            if (not is_talk or key in self._whole) and (found := self._sure(key, votable)):
                return found, count
        return Match(), 0

    def _sure(self, key: str, votable: Collection[Seat]) -> Match | None:
        if not key:
            return None
        if key in self._whole:
            return _choose(self._whole[key], votable, _WHOLE)
        if _NO_ELIMINATION.fullmatch(key):
            return Match(NO_ELIMINATION, how="a phrase for No Elimination")
        return self._first_fit(_SURE_STEPS, [key], votable)

    def _first_fit(self, steps: Iterable[tuple[str, Test]], keys: list[str], votable: Collection[Seat]) -> Match | None:
        for how, test in steps:
            for key in keys:
                if fits := [seat for name, seat in self._spellings if test(key, name)]:
                    return _choose(fits, votable, how)
        return None

    def _guess(self, clause: list[str], words: list[str], votable: Collection[Seat]) -> Match:
        if _NOBODY.fullmatch("".join(clause)):
            return Match(NO_ELIMINATION, how="a phrase for No Elimination", guess=True)
        starts = [key for key in _starts(clause) if key not in _COMMON]
        others = [word for word in clause[1:] if word not in _COMMON and len(word) > 3]
        found = (
            self._nearest(starts[:1], votable)
            or self._among(clause, votable)
            or self._nearest(starts[1:], votable)
            or self._first_fit(_GUESSES, starts, votable)
            or self._among(words, votable)
            or self._nearest(others, votable, least=0.75)
        )
        return found._replace(guess=True) if found else Match()

    def _among(self, words: list[str], votable: Collection[Seat]) -> Match | None:
        """A name that comes after other words: "that rascal Pike"."""
        fits: list[Seat] = []
        for start in range(1, len(words)):
            found, used = self._leading([*words[start:], ""], votable)
            key = "".join(words[start : start + used])
            if key in self._whole or (key not in _COMMON and (len(key) > 3 or self._starts_word(key))):
                fits += [found.seat] if found.seat else found.candidates
        return _choose(fits, votable, "a name among other words") if fits else None

    def _starts_word(self, key: str) -> bool:
        return len(key) > 2 and any(spelling.is_part(key, name) or key in name.initials for name, _ in self._spellings)

    def _nearest(self, keys: list[str], votable: Collection[Seat], least: float = 0.01) -> Match | None:
        scores = [(spelling.nearness(key, name), seat) for key in keys for name, seat in self._spellings]
        scores = [(score, seat) for score, seat in scores if score >= least]
        if not scores:
            return None
        best = max(score for score, _ in scores)
        fits = [seat for score, seat in scores if score > best - _CLEAR_LEAD]
        return _choose(fits, votable, "a near spelling")._replace(guess=True)


def _choose(fits: list[Seat], votable: Collection[Seat], how: str) -> Match:
    """A player who can be voted wins over one who cannot."""
    seats = tuple(dict.fromkeys([seat for seat in fits if seat in votable] or fits))
    return Match(seats[0], how=how) if len(seats) == 1 else Match(candidates=seats, how=how)


def _words(text: str) -> list[str]:
    return list(filter(None, map(key_of, _BETWEEN_WORDS.split(text))))[:_MAX_WORDS]


def _starts(words: list[str]) -> list[str]:
    """The keys of the runs of words from the first, longest first."""
    return ["".join(words[:count]) for count in range(len(words), 0, -1)]
