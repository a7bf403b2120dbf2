"""A role in the usual words, which can be read in only one way."""

from assistant.model.roles import SERIAL_KILLER, TOWN, Ability, Modifier, Role, Side
from assistant.model.text import listed


def plain_member(side: Side) -> str:
    """The role of a member of that side who has no power."""
    if side == TOWN:
        return "Vanilla Townie"
    return side.title() if side == SERIAL_KILLER else f"{side.title()} Goon"


def modifier_words(ability: Ability) -> list[str]:
    limits = ability.limits
    nights = f"Night {listed(map(str, sorted(limits.nights)))}" if limits.nights else f"Night {limits.first}+"
    spelt = {Modifier.X_SHOT: f"{limits.shots}-Shot", Modifier.NIGHT_N: nights}
    return [spelt.get(modifier, modifier.value) for modifier in Modifier if modifier in limits]


def usual_name(ability: Ability) -> str:
    """Such as "2-Shot Odd-Night Vigilante". The name of one that is by hand is in quotes."""
    known_name = ability.name if ability.enables else ability.part.name
    name = f'"{ability.full_name}"' if ability.by_hand else known_name
    return " ".join([*modifier_words(ability), name, ability.which.upper()]).strip()


def spelt_out(role: Role) -> str:
    """Such as "Town 1-Shot Cop, Neighbor"."""
    side = role.side.title() if role.side else ""
    parts = [usual_name(ability) for ability in role.abilities]
    if role.traitor:
        parts.insert(0, "Traitor")
    return f"{side} {', '.join(parts)}".strip()
