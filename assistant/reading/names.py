"""A name as a person typed it, to a seat or to all its candidates."""

from collections.abc import Collection, Sequence

from assistant.model.commands import Match
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.model.text import same_key


class Names:
    def __init__(self, seats: Sequence[Seat]) -> None:
        self._seats = seats
        self.refresh()

    def refresh(self) -> None:
        """Take in a change to any seat's names."""
        self._keys = [(same_key(n), s) for s in self._seats for n in (s.name, *s.aliases, *s.former, *s.accounts)]

    def match(self, typed: str, votable: Collection[Seat]) -> Match:
        key = same_key(typed)
        fits = [seat for name, seat in self._keys if name == key]
        if not fits and key.startswith(("no elim", "no lynch")):
            return Match(NO_ELIMINATION)
        fits = list(dict.fromkeys(fits or [seat for name, seat in self._keys if key and key in name]))
        fits = [seat for seat in fits if seat in votable] or fits
        return Match(fits[0], how="the name") if len(fits) == 1 else Match(candidates=tuple(fits))
