"""What was understood of a role, for the moderator to check before anyone is told of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from assistant.model.parts import HOME_MADE, MODIFIERS, PARTS, SHORTHANDS
from assistant.model.roles import TOWN, Ability, Effect, Modifier, Role
from assistant.model.schema.gamefile import Colours, GameFile, Rules
from assistant.model.text import listed
from assistant.reading.roles.book import RoleBook
from assistant.reading.roles.reader import read_role, respelt
from assistant.reading.roles.spelling import modifier_words, usual_name
from assistant.reading.roles.terms import other_names_of_side
from assistant.render.roles import AbilityView, RoleView, ability_view, role_view

_SIDES = {"Town": "Town", "Mafia": "Mafia", "Werewolf": "Werewolf", "Traitor": "Mafia Traitor", "Serial Killer": "SK"}


@dataclass(frozen=True)
class Understood:
    role: Role
    """The true one, in the usual words."""
    text: str
    """As the moderator wrote it."""
    rules: Rules

    @property
    def parts(self) -> list[str]:
        return [a.name if a.enables else a.part.name for a in self.role.abilities if a.part is not HOME_MADE]

    @property
    def brief(self) -> str:
        """Such as "town: 2-Shot Odd-Night Vigilante, Neighbor"."""
        role = self.role
        limited_kill = [role.kill] if role.kill and role.kill.limits.modifiers else []
        parts = ["Traitor"] * role.traitor + [_brief_name(ability) for ability in (*role.abilities, *limited_kill)]
        return f"{role.side or 'no side'}: {', '.join(parts) or ('only the kill' if role.kill else 'no power')}"

    @property
    def lines(self) -> list[str]:
        """What it does, in the words of a role message."""
        return _rendered("explained", self.rules, role=role_view(self.role, self.rules))

    @property
    def notes(self) -> list[str]:
        """What the moderator should know of it."""
        return list(_notes(self.role))


def understand(text: str, side: str | None = None, file: GameFile | None = None) -> Understood:
    book = RoleBook.of(file) if file else RoleBook()
    return Understood(book.meaning(text, side), text, file.rules if file else Rules())


def _brief_name(ability: Ability) -> str:
    if ability.by_hand:
        return " ".join([*modifier_words(ability), ability.full_name, "(by hand)"])
    return usual_name(ability)


def _notes(role: Role) -> Iterator[str]:
    mended = respelt(role.text)
    if role.side is None:
        yield 'It names no one side, and a side is never guessed. Add one, as in "Town Cop" or "Mafia Roleblocker".'
    elif not role.side.is_usual:
        yield f'The side "{role.side}" is your own: tell its players how they win, and name the winner yourself.'
    joat = [word for ability in role.abilities if ability.lacks_list for word in ability.unknown]
    if joat:
        yield (
            'List its powers in brackets, as in "Town JOAT (Cop, Doctor, Vigilante)": each then has one shot, and is '
            "worked out. With no list it is by hand: whenever it is used, you say what it did."
        )
    if words := [word for word in dict.fromkeys(role.unknown) if word not in joat]:
        unknown = listed(f'"{word}"' for word in words)
        yield f"Not known: {unknown}. It is run by hand: whenever it is used, you say what it did."
    if mended and role.unknown:
        yield f'Did you mean "{mended}"?'
    for ability in role.abilities:
        if ability.effect & (Effect.TRUST | Effect.CONFIRMED) and role.side not in (TOWN, None):
            yield f"A {ability.name} is said to be town, and this one is not."
        if Effect.CONFIRMED in ability.effect and ability.is_on_request:
            yield "When this player asks to be confirmed, post that yourself."


class TableRow(NamedTuple):
    group: str
    name: str
    also: str
    words: str
    ruling: str


@dataclass(frozen=True)
class _Specimen:
    name: str
    also: list[str]
    ability: AbilityView | None = None
    role: RoleView | None = None


def table_of_roles() -> dict[str, list[TableRow]]:
    """Every side, part and modifier with its wording, under their headings."""
    rules = Rules()
    sides = [
        _Specimen(name, other_names_of_side(name), role=role_view(read_role(text), rules))
        for name, text in _SIDES.items()
    ]
    parts = [
        _Specimen(name, list(part.spellings), replace(ability_view(Ability(part), rules), enables="X"))
        for name, part in PARTS.items()
    ]
    any_ability = replace(ability_view(Ability(HOME_MADE), rules), shots="X", nights=["N"])
    modifiers = [_Specimen(str(name), _spellings_of(name), any_ability) for name in MODIFIERS]
    table: dict[str, list[TableRow]] = {}
    for line in _rendered("table", rules, sides=sides, parts=parts, modifiers=modifiers):
        row = TableRow(*map(str.strip, line.split("|")))
        table.setdefault(row.group, []).append(row)
    return table


def _spellings_of(modifier: Modifier) -> list[str]:
    short = [f"{word} ({meaning})" for word, meaning in SHORTHANDS.items() if modifier in meaning.split()]
    return [*MODIFIERS[modifier], *short]


def _rendered(template: str, rules: Rules, **variables: Any) -> list[str]:
    from assistant.render.templating.posts import render

    text = render(f"rules/{template}.j2", {"rules": dict(rules), **variables}, None, "plain", Colours(), None)
    return [line for line in text.splitlines() if line]
