"""A setup as the opening post gives it. Of a closed one it holds nothing, and of an open one no seat's role."""

from collections import Counter
from dataclasses import dataclass

from assistant.gamefile.setups import is_open
from assistant.model.roles import TOWN, Role
from assistant.model.schema.gamefile import GameFile
from assistant.model.schema.house_rules import RULES, Rules
from assistant.model.schema.setting import NIGHT
from assistant.reading.roles.book import RoleBook
from assistant.reading.roles.reader import read_role
from assistant.render.roles import RoleView, role_view


@dataclass(frozen=True)
class ShareView:
    count: int
    role: str
    side: str | None


@dataclass(frozen=True)
class DealView:
    weight: int
    roles: list[ShareView]


@dataclass(frozen=True)
class SetupView:
    title: str | None
    deals: list[DealView]
    """None in a closed game."""
    samples: list[RoleView]


def public_rules(file: GameFile) -> Rules:
    """A closed game's rulings on roles tell which roles it has, so only those of its opening post are left."""
    rules = file.rules
    shown = ["role_and_kill", "when_nobody_lives", *["night_zero"] * rules.opens_at_night]
    public = (key for key in rules.model_fields_set if is_open(file) or RULES[key].fold != NIGHT or key in shown)
    return Rules.model_construct(**{key: getattr(rules, key) for key in public})


def setup_view(file: GameFile) -> SetupView:
    deals = _deals(file) if is_open(file) else []
    if not deals:
        return SetupView(None, [], [role_view(read_role("Vanilla Townie"), file.rules)])
    possible = sorted(dict.fromkeys(role for _, roles in deals for role in roles), key=_place)
    views = [DealView(weight, _shares(roles)) for weight, roles in deals]
    return SetupView(file.setup_title, views, [role_view(role, file.rules) for role in possible])


def _deals(file: GameFile) -> list[tuple[int, list[Role]]]:
    """Each with its weight. A game that was not rolled has the one that its players hold."""
    book = RoleBook.of(file)
    if file.deals:
        return [(deal.weight, [book.in_an_open_setup(text) for text in deal.roles]) for deal in file.deals]
    held = [book.in_an_open_setup(player.role, player.side) for player in file.players if player.role]
    return [(1, held)] if len(held) == len(file.players) else []


def _shares(roles: list[Role]) -> list[ShareView]:
    return [ShareView(count, role.text, role.side) for role, count in Counter(sorted(roles, key=_place)).items()]


def _place(role: Role) -> tuple[object, ...]:
    """An order that tells nothing of the seats: the town last, and each side's plain role first."""
    return role.side == TOWN, role.side or "", not role.is_vanilla, role.text
