"""Roles in a game that may have names of its own for some."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from assistant.model.roles import Role
from assistant.model.schema.fields import loose
from assistant.model.schema.setups import Deal, OwnRole
from assistant.reading.roles.reader import read_role


class RoleBook:
    def __init__(self, own_roles: Iterable[OwnRole] = ()) -> None:
        self._own = {loose(name): own for own in own_roles for name in (*own.also, own.name)}
        self._essences: dict[tuple[str, str | None], object] = {}

    def own(self, text: str) -> OwnRole | None:
        return self._own.get(loose(text))

    def meaning(self, text: str, side: str | None = None) -> Role:
        """The role in the usual words."""
        own = self.own(text)
        return read_role(own.means, side or own.side) if own else read_role(text, side)

    def role(self, text: str, side: str | None = None) -> Role:
        """The role under its own name, which its only part then has too."""
        own, role = self.own(text), self.meaning(text, side)
        if own is None:
            return role
        title = read_role(own.name, role.side).title or own.name
        abilities = role.abilities
        if len(abilities) == 1 and not abilities[0].called and not abilities[0].limits.modifiers:
            abilities = (replace(abilities[0], called=title),)
        return replace(role, text=own.name, title=title, abilities=abilities, flavour=own.flavour)

    def essence(self, text: str, side: str | None = None) -> object:
        """Equal for two spellings of one role."""
        if (text, side) not in self._essences:
            role = self.meaning(text, side)
            plain = (replace(a, called="", unknown=tuple(map(loose, a.unknown))) for a in role.abilities)
            self._essences[text, side] = role.side, role.traitor, role.kill, frozenset(plain)
        return self._essences[text, side]

    def deal_with(self, roles: Iterable[tuple[str, str | None]], deals: Sequence[Deal]) -> int | None:
        """The number, from 1, of the first deal that has all these roles, each given with any `side` key."""
        held = Counter(self.essence(text, side) for text, side in roles)
        fitting = (n for n, deal in enumerate(deals, 1) if held <= Counter(map(self.essence, deal.roles)))
        return next(fitting, None)
