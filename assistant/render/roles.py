"""A role as `templates/posts/rules/roles.j2` words it. These views hold nothing of any other player."""

from dataclasses import dataclass, replace

from assistant.model.parts import PARTS
from assistant.model.roles import Ability, Effect, Modifier, Role
from assistant.model.schema.house_rules import Rules
from assistant.reading.roles.disclosure import ability_as_told, own_words
from assistant.render.templating.own_markup import Own
from assistant.rules.nights.findings import sought_by
from assistant.rules.nights.lineup import Kit

_RATIONED = {Modifier.X_SHOT, Modifier.NIGHT_N, Modifier.ODD_NIGHT, Modifier.EVEN_NIGHT, Modifier.NON_CONSECUTIVE}
_SWITCHING = {Modifier.X_SHOT, Modifier.NON_CONSECUTIVE}
_OF_THE_DAY = Effect.VOTE | Effect.CONFIRMED | Effect.AVENGE


@dataclass(frozen=True)
class AbilityView:
    name: str
    """As the role calls it."""
    part: str
    """Its name in the table of parts."""
    by_hand: bool
    modifiers: list[str]
    shots: int | str | None
    shots_left: int | None
    nights: list[int | str]
    first: int
    by_day: bool
    counts_days: bool
    """Its odd, even or numbered nights are days."""
    is_limited: bool
    is_switch: bool
    is_investigation: bool
    enables: str
    sought: str
    """What a Cop's results are about."""
    guns: list[str]
    """For a Gunsmith: the parts that have one."""


@dataclass(frozen=True)
class RoleView:
    role: str
    side: str | None
    kind: str
    """`town`, `group`, `traitor`, `serial killer` or `own`; empty with no side."""
    abilities: list[AbilityView]
    kill: AbilityView | None
    one_at_a_time: bool
    may_have_to_choose: bool
    """Between the side's kill and a part."""
    terms: list[str]
    """Its parts and modifiers, by their names in the table."""
    flavour: str


def role_view(role: Role, rules: Rules, kit: Kit | None = None) -> RoleView:
    """In the words of a role message. With a `kit`, also the shots that its holder knows to be left."""
    nightly = [a for a in role.abilities if a.acts and not (a.is_switch or a.by_day)]
    is_one_action = all(Modifier.COMBINED in ability.limits for ability in nightly)
    multitasks = any(Effect.MULTITASK in ability.effect for ability in role.abilities)
    return RoleView(
        role=role.text,
        side=role.side,
        kind=_kind(role),
        abilities=[ability_view(ability, rules, shots_known(kit, ability)) for ability in role.abilities],
        kill=ability_view(role.kill, rules) if role.kill else None,
        one_at_a_time=len(nightly) > 1 and not (multitasks or is_one_action),
        may_have_to_choose=bool(role.kill and nightly) and not multitasks,
        terms=list(dict.fromkeys(term for ability in role.abilities for term in _terms(ability))),
        flavour=Own(role.flavour),
    )


def _terms(ability: Ability) -> list[str]:
    """X-Shot needs a ruling only where it makes a switch."""
    modifiers = [each for each in ability.limits.modifiers if ability.is_switch or each not in _SWITCHING]
    return [] if ability.by_hand else [ability.part.name, *sorted(map(str, modifiers))]


def shots_known(kit: Kit | None, told: Ability) -> int | None:
    """The uses left of a power as its holder knows it. A Bulletproof's would tell of a kill that failed."""
    if not (kit and told.acts):
        return None
    alike = [each for each in kit.abilities if each.part is told.part and each.limits == told.limits]
    return kit.shots_left(told if told in alike or not alike else alike[0])


def gained_view(ability: Ability, rules: Rules, kit: Kit) -> AbilityView:
    """What a Backup has woken to. It waits no more."""
    told = ability_as_told(ability, " ".join(own_words(ability)))
    view = ability_view(told, rules, shots_known(kit, ability))
    return replace(view, modifiers=[name for name in view.modifiers if name != Modifier.BACKUP])


def _kind(role: Role) -> str:
    if role.side is None:
        return ""
    if role.side.is_group:
        return "traitor" if role.traitor else "group"
    return str(role.side) if role.side.is_usual else "own"


def ability_view(ability: Ability, rules: Rules, shots_left: int | None = None) -> AbilityView:
    limits, part = ability.limits, ability.part
    modifiers = [each for each in Modifier if each in limits or (each is Modifier.X_SHOT and limits.shots is not None)]
    return AbilityView(
        name=ability.full_name,
        part=part.name,
        by_hand=ability.by_hand,
        modifiers=list(map(str, modifiers)),
        shots=limits.shots,
        shots_left=shots_left,
        nights=[*sorted(limits.nights)],
        first=limits.first,
        by_day=ability.by_day,
        counts_days=ability.by_day or bool(part.effect & _OF_THE_DAY),
        is_limited=not _RATIONED.isdisjoint(modifiers),
        is_switch=ability.is_switch,
        is_investigation=bool(part.says) and not ability.by_hand,
        enables=ability.enables.name if ability.enables else "",
        sought=sought_by(ability, rules) or "town",
        guns=[name for name, each in PARTS.items() if each.gun] if Effect.SEE_GUN in part.effect else [],
    )
