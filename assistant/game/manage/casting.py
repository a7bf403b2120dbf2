"""A pasted list of players and roles, as it was understood: for the moderator to check before anything is sent."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from assistant.game.manage.settings import set_roles
from assistant.game.reports.roles import CheckRow, Understood
from assistant.gamefile.checks import no_such_player
from assistant.gamefile.load import load
from assistant.gamefile.setups import Setup
from assistant.model.errors import InputError
from assistant.model.schema.gamefile import GameFile, Rules
from assistant.model.schema.setups import MAX_ROLE
from assistant.model.text import listed
from assistant.reading.lists.casts import CastList, check_sides, read_cast, read_roles, role_and_side
from assistant.reading.roles.book import RoleBook
from assistant.rules.roster import Roster


@dataclass(frozen=True)
class Casting:
    cast: CastList
    to_deal: list[str] = field(default_factory=list)
    """Roles that were listed with no players."""
    source: Setup | None = None

    @classmethod
    def read(cls, players: str, roles: str = "", source: Setup | None = None) -> "Casting":
        book = RoleBook(source.roles if source else ())
        casting = cls(read_cast(players, book), read_roles(roles, book), source)
        if not players.strip() and all(book.meaning(role).unknown for role in casting.to_deal):
            # Every "role" has a strange word in it, which may be its player's name.
            named = cls(read_cast(roles, book), source=source)
            casting = named if any(named.roles) else casting
        _check_lengths([*casting.roles, *casting.to_deal])
        return casting

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.cast.entries]

    @property
    def roles(self) -> list[str]:
        return [entry.role for entry in self.cast.entries]

    @property
    def is_plain(self) -> bool:
        """Whether it is names alone, with nothing left out."""
        return not (self.to_deal or self.cast.passed_over or any(e.role or e.note for e in self.cast.entries))

    @property
    def players(self) -> list[CheckRow]:
        return [
            CheckRow(name, self._understood(role) if role else None, note) for name, role, note in self.cast.entries
        ]

    @property
    def pool(self) -> list[CheckRow]:
        """What will be dealt, or may be. It does not tell the roll, or who gets what."""
        possible = (role for deal in (self.source.deals if self.source else ()) for role in deal.roles)
        if self.to_deal or any(self.roles):
            return [CheckRow(f"{count} ×", self._understood(role)) for role, count in Counter(self.to_deal).items()]
        return [CheckRow("", self._understood(role)) for role in dict.fromkeys(possible)]

    @property
    def remarks(self) -> Iterator[str]:
        yield from (f'Taken for a title, and left out: "{line}"' for line in self.cast.passed_over)
        if any(self.roles) and (roleless := [entry.name for entry in self.cast.entries if not entry.role]):
            yield f"No role was found for {listed(roleless)}. No night is worked out until everyone has one."

    def _understood(self, text: str) -> Understood:
        source = self.source
        book, rules = RoleBook(source.roles if source else ()), source.rules if source else Rules()
        return Understood(book.meaning(*role_and_side(text)), text, rules)


def _check_lengths(roles: list[str]) -> None:
    if long := next((role for role in roles if len(role) > MAX_ROLE), None):
        raise InputError(f'The role "{long[:40]}…" has more than {MAX_ROLE} characters. Give only its name.')


def give_roles(path: Path, pasted: str, *, hosted: bool = False, override: bool = False) -> GameFile:
    """Set the roles of the players whom the list names. `hosted` also makes a standard game a custom one."""
    file = load(path)
    roles, sides = [player.role or "" for player in file.players], [player.side or "" for player in file.players]
    for place, text in _roles_by_place(file, pasted).items():
        roles[place], side = role_and_side(text)
        sides[place] = side or sides[place]
    if hosted or file.setup == "custom":
        check_sides((role for role, side in zip(roles, sides, strict=True) if not side), RoleBook(file.roles))
    return set_roles(path, roles, sides, override, hosted=hosted)


def _roles_by_place(file: GameFile, pasted: str) -> dict[int, str]:
    roster = Roster(file)
    entries = [entry for entry in read_cast(pasted, roster.book, with_roles=True).entries if entry.role]
    if pasted.strip() and not entries:
        raise InputError('No role was found in that list. Write one player a line, as in "Pike - Town Cop".')
    _check_lengths([entry.role for entry in entries])
    roles: dict[int, str] = {}
    for name, role, _ in entries:
        seat = roster.named(name)
        if seat is None:
            raise InputError(no_such_player(name, roster))
        if roles.setdefault(roster.seats.index(seat), role) != role:
            raise InputError(f"The list gives {name} two roles. Keep one of them.")
    return roles
