"""One night, resolved in four steps: block, protect, kill, observe. The order of entry plays no part."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from assistant.model.gamefile import Rules
from assistant.model.seat import Seat
from assistant.model.text import listed
from assistant.rules.roles import GOON, TOWNIE, Role, is_mafia, role_of


class Order(NamedTuple):
    """A legal action."""

    actor: Seat
    kind: Literal["kill", "role"]
    target: Seat | None

    @property
    def power(self) -> Role:
        """The role that it uses; a kill uses none."""
        return (role_of(self.actor) if self.kind == "role" else None) or GOON

    def __str__(self) -> str:
        verb = "kills" if self.kind == "kill" else self.power.verb
        return f"{_who(self.actor)} {verb} {self.target.name}" if self.target else f"{_who(self.actor)} uses a shot"


class Result(NamedTuple):
    seat: Seat
    text: str
    names: list[str] | None = None


@dataclass
class NightOutcome:
    orders: list[Order]
    blocked: dict[Seat, Seat] = field(default_factory=dict)
    """Each blocked player, and by whom."""
    deaths: list[Seat] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    story: list[str] = field(default_factory=list)
    """What happens and why, in plain words."""


def resolve(orders: Sequence[Order], rules: Rules) -> NightOutcome:
    night = NightOutcome(sorted(orders, key=lambda order: (order.actor.name, order.kind)))
    night.blocked = _block(night.orders, rules)
    done = [order for order in night.orders if order.actor not in night.blocked]
    for order in night.orders:
        if blocker := night.blocked.get(order.actor):
            night.story.append(f"{order}, but nothing happens: {_who(blocker)} blocks them.")
    _kill(night, done, rules)
    for order in night.orders:
        if order.power.sees and order.target:
            _report(night, order, _observe(order, order.target, done, rules))
    return night


def _who(seat: Seat) -> str:
    return f"{seat.name} ({seat.role})" if seat.role else seat.name


def _block(orders: list[Order], rules: Rules) -> dict[Seat, Seat]:
    """A blocker acts once nobody is left who could block them. In a circle, the favoured side acts first."""
    unstoppable = {order.actor for order in orders if order.power.unstoppable}
    favoured = "mafia" if rules.roleblocker_beats_jailkeeper else "town"
    waiting = sorted((order for order in orders if order.power.blocks), key=lambda order: order.power.side != favoured)
    blocked: dict[Seat, Seat] = {}
    while waiting:
        threatened = {order.target for order in waiting}
        acting = next((order for order in waiting if order.actor not in threatened), waiting[0])
        if acting.target and acting.target not in unstoppable:
            blocked[acting.target] = acting.actor
        waiting = [order for order in waiting if order is not acting and order.actor not in blocked]
    return blocked


def _guards(done: list[Order], seat: Seat, but: Seat | None = None) -> str:
    """Who protects this player, in words; empty if nobody does."""
    guards = [o.actor for o in done if o.power.protects and o.target is seat and o.actor is not but]
    return listed(map(_who, guards)) if guards else ""


def _kill(night: NightOutcome, done: list[Order], rules: Rules) -> None:
    def dies(seat: Seat, why: str, guards: str) -> None:
        if guards:
            night.story.append(f"{why}, but {seat.name} lives, protected by {guards}.")
            return
        night.story.append(f"{why}: {seat.name} dies.")
        if seat not in night.deaths:
            night.deaths.append(seat)

    def other_death(seat: Seat, why: str, cause: Seat) -> None:
        dies(seat, why, _guards(done, seat, but=cause) if rules.protection_stops_other_deaths else "")

    kill = next((order for order in done if order.kind == "kill"), None)
    if kill and kill.target:
        strong = any(order.power.unstoppable and order.actor is kill.actor for order in done)
        why = f"{_who(kill.actor)} attacks {kill.target.name}" + (" and nothing can stop it" if strong else "")
        dies(kill.target, why, "" if strong else _guards(done, kill.target))
    killed = list(night.deaths)
    for order in done:
        if order.target and order.power.binds and order.actor in killed:
            other_death(order.target, f"{_who(order.actor)} is killed while with {order.target.name}", order.actor)
        if order.target and order.power.weak and is_mafia(order.target):
            other_death(order.actor, f"{order}, who is mafia", order.actor)


def _observe(order: Order, target: Seat, done: list[Order], rules: Rules) -> Result:
    seat, sight = order.actor, order.power.sees
    if order not in done:
        return Result(seat, "No Result", [] if sight in ("visitors", "targets") else None)
    immune = {other.actor for other in done if other.power.immune}
    visitors = {other.actor for other in done if other.target is target and other.actor is not seat}
    targets = {other.target for other in done if other.actor is target and other.target and target not in immune}
    role = TOWNIE if target in immune else role_of(target)
    if sight == "role":
        return Result(seat, role.name if role and role.has_power else "No Role")
    if sight == "vanilla":
        return Result(seat, f"{target.name} is {'a' if role is TOWNIE else 'not a'} Vanilla Townie")
    if sight == "motion":
        seen = visitors - immune if rules.immunity_hides_motion_at_victim else visitors
        return Result(seat, "Motion detected" if (seen or targets) and target not in immune else "No Motion detected")
    if sight == "targets":
        names = _names(targets)
        return Result(seat, f"{target.name} targeted {listed(names)}", names)
    names = _names(set() if target in immune and rules.immunity_blinds_watcher else visitors - immune)
    return Result(seat, f"{target.name} was targeted by {listed(names)}", names)


def _names(seats: set[Seat]) -> list[str]:
    """In alphabetical order, which gives nothing away."""
    return sorted((seat.name for seat in seats), key=str.casefold)


def _report(night: NightOutcome, order: Order, result: Result) -> None:
    if order.actor in night.deaths:
        night.story.append(f"{_who(order.actor)} is dead, and gets no result.")
    else:
        night.results.append(result)
        night.story.append(f'{_who(order.actor)} is told "{result.text}".')
