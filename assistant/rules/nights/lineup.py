"""Who lives and what each of them has, as a phase opens: parts, shots and private topics. It never changes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from assistant.model.roles import SERIAL_KILLER, Ability, Effect, Modifier, Part, Role, Side, VoteRule
from assistant.model.schema.house_rules import Rules
from assistant.model.seat import Seat
from assistant.rules.nights.resolution import Fate, Resolution, Status

_NOT_INHERITED = Effect.TOPIC | Effect.CONFIRMED | Effect.INFORMED | Effect.ENABLE | Effect.INHERIT


class Circle(NamedTuple):
    name: str
    """A group's side, or "mason" or "neighbor" with any letter, or "neighborizer"."""
    host: Seat | None = None
    """The Neighborizer whose it is."""


class LastUse(NamedTuple):
    number: int
    targets: tuple[Seat, ...]


@dataclass(frozen=True)
class Kit:
    """One player's role as it stands."""

    role: Role
    abilities: tuple[Ability, ...]
    """Those that they have now, spent or not. The side's kill is `role.kill`."""
    waiting: tuple[Ability, ...] = ()
    """A Backup's, until they wake."""
    woken: tuple[Ability, ...] = ()
    """Those that they got as this phase opened."""
    spent: Counter[Ability] = field(default_factory=Counter)
    last_use: Mapping[Ability, LastUse] = field(default_factory=dict)
    has_killed: bool = False
    invited_to: frozenset[Circle] = frozenset()

    @classmethod
    def dealt(cls, role: Role) -> "Kit":
        waiting = tuple(a for a in role.abilities if Modifier.BACKUP in a.limits or Effect.INHERIT in a.effect)
        return cls(role, tuple(a for a in role.abilities if a not in waiting), waiting)

    @cached_property
    def effects(self) -> Effect:
        """Of all the parts that they have, whatever their limits."""
        return reduce(or_, (ability.effect for ability in self.abilities), Effect.NONE)

    @property
    def is_vanilla(self) -> bool:
        return not (self.abilities or self.waiting or self.role.traitor)

    @property
    def topics(self) -> frozenset[Circle]:
        names = [f"{a.part.name.lower()} {a.which}".strip() for a in self.abilities if Effect.TOPIC in a.effect]
        names += [str(self.role.side)] if self.role.in_group else []
        return self.invited_to | frozenset(map(Circle, names))

    def shots_left(self, ability: Ability) -> int | None:
        shots = ability.limits.shots
        return None if shots is None else max(shots - self.spent[ability], 0)

    def without(self, parts: frozenset[Part]) -> "Kit":
        abilities = tuple(a for a in self.abilities if a.part not in parts)
        return replace(self, abilities=abilities, waiting=tuple(a for a in self.waiting if a.part not in parts))


@dataclass(frozen=True)
class Lineup:
    rules: Rules
    living: Mapping[Seat, Kit]
    """In the players' order."""
    number: int = 0
    """Of the night, or of the day."""
    by_day: bool = False
    dead: Mapping[Seat, Kit] = field(default_factory=dict)
    """In the order of their deaths."""

    @classmethod
    def dealt(cls, roles: Mapping[Seat, Role], rules: Rules) -> "Lineup":
        return cls(rules, {seat: Kit.dealt(role) for seat, role in roles.items()})

    def __getitem__(self, seat: Seat) -> Kit:
        return self.living.get(seat) or self.dead[seat]

    def team_of(self, seat: Seat) -> Side | Seat | None:
        """Equal for two players of one side. Each Serial Killer is alone."""
        side = self[seat].role.side
        return seat if side == SERIAL_KILLER else side

    @cached_property
    def members(self) -> dict[Circle, list[Seat]]:
        """The living in each private topic."""
        members = defaultdict(list)
        for seat, kit in self.living.items():
            for topic in kit.topics:
                members[topic].append(seat)
        return dict(members)

    def vote_rule(self, seat: Seat) -> VoteRule:
        today = [ability for ability in self[seat].abilities if ability.limits.allow(self.number)]
        rules = [ability.part.vote for ability in today if ability.part.vote]
        return VoteRule(max((rule.weight for rule in rules), default=1), sum(rule.extra_needed for rule in rules))

    def stranded_by(self, deaths: Iterable[Seat]) -> list[Seat]:
        """The Traitors who die because these deaths take the last other members of their groups."""
        dying = set(deaths)
        left = {seat: kit.role for seat, kit in self.living.items() if seat not in dying}
        bereft = {self[seat].role.side for seat in dying if self[seat].role.in_group}
        gone = bereft - {role.side for role in left.values() if role.in_group}
        traitors = [seat for seat, role in left.items() if role.traitor and role.side in gone]
        return sorted(traitors, key=lambda seat: seat.name) if self.rules.traitor_dies_with_group else []

    def without(self, deaths: Iterable[Seat]) -> "Lineup":
        """After deaths that happen together. What an Enabler gave is gone at once."""
        in_order = sorted(deaths, key=lambda seat: (self[seat].role.text, seat.name))
        dying = {seat: self[seat] for seat in in_order}
        lost = frozenset(a.enables for kit in dying.values() for a in kit.abilities if a.enables)
        living = {seat: kit.without(lost) if lost else kit for seat, kit in self.living.items() if seat not in dying}
        return replace(self, living=living, dead={**self.dead, **dying})

    def of(self, living: Iterable[Seat]) -> "Lineup":
        """After a dead player's return, with what they had when they died."""
        kits = {seat: self[seat] for seat in living}
        return replace(self, living=kits, dead={seat: kit for seat, kit in self.dead.items() if seat not in kits})

    def revived(self, seat: Seat | None) -> "Lineup":
        """By day still, with an eliminated Vengeful back for their shot."""
        return replace(self, living={**self.living, seat: self[seat]}, by_day=True) if seat else self

    def after(self, resolution: Resolution) -> "Lineup":
        """With its shots spent, its kills remembered and its invitations taken up. Its deaths are `without`'s job."""
        kits = {**self.dead, **self.living}  # A Vengeful acts after their death.
        for seat, ability in resolution.spent:
            if self.number or self.rules.night_zero != "free result":
                kits[seat] = replace(kits[seat], spent=kits[seat].spent + Counter([ability]))
        for fate in resolution.fates:
            self._note(kits, fate)
        return replace(self, living={seat: kits[seat] for seat in self.living})

    def _note(self, kits: dict[Seat, Kit], fate: Fate) -> None:
        action, kit = fate.action, kits[fate.action.actor]
        last_use = {**kit.last_use, action.ability: LastUse(self.number, action.targets)}
        killed = action.does(Effect.KILL) and fate.status is not Status.BLOCKED
        kits[action.actor] = replace(kit, last_use=last_use, has_killed=kit.has_killed or killed)
        if action.does(Effect.INVITE) and fate.status is Status.REACHED:
            topic = Circle("neighborizer", action.actor)
            for seat in (action.actor, *fate.targets):
                kits[seat] = replace(kits[seat], invited_to=kits[seat].invited_to | {topic})

    def at(self, number: int, *, by_day: bool = False) -> "Lineup":
        """As the next phase opens, and Backups wake."""
        owned = [a for kit in self.dead.values() for a in kit.abilities if Modifier.BACKUP not in a.limits]
        vacant = {ability.part for ability in owned if not ability.by_hand}
        living = {
            seat: self._wake(kit, vacant) if kit.waiting or kit.woken else kit for seat, kit in self.living.items()
        }
        return replace(self, living=living, number=number, by_day=by_day)

    def _wake(self, kit: Kit, vacant: set[Part]) -> Kit:
        woken: list[Ability] = []
        waiting: list[Ability] = []
        for ability in kit.waiting:
            if Effect.INHERIT in ability.effect and (gained := self._legacy(kit, ability)):
                woken += gained
            elif ability.part in vacant:
                woken.append(ability)
            else:
                waiting.append(ability)
        abilities = tuple(dict.fromkeys((*kit.abilities, *woken)))
        return replace(kit, abilities=abilities, waiting=tuple(waiting), woken=tuple(woken))

    def _legacy(self, heir: Kit, backup: Ability) -> list[Ability]:
        """What a Universal Backup takes over, with the shots that were left."""
        own_side = (kit for kit in self.dead.values() if kit.role.side == heir.role.side)
        first = next((kit for kit in own_side if any(a.acts and a.part.targets for a in kit.abilities)), None)
        if first is None:
            return []
        lost = {a.enables for kit in self.dead.values() for a in kit.abilities}
        kept = [a for a in first.abilities if not a.part.effect & _NOT_INHERITED and a.part not in lost]
        return [_inherited(ability, first.shots_left(ability), backup.limits.shots) for ability in kept]


def _inherited(ability: Ability, left: int | None, most: int | None) -> Ability:
    caps = [shots for shots in (left, most if ability.acts else None) if shots is not None]
    modifiers = ability.limits.modifiers | {Modifier.BACKUP}
    return replace(ability, limits=replace(ability.limits, shots=min(caps, default=None), modifiers=modifiers))
