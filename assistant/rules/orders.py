"""The actions of one night as the moderator entered them: which stand, and who has yet to answer."""

from typing import NamedTuple

from assistant.model import events
from assistant.model.errors import IllegalRuling
from assistant.model.gamefile import GameFile
from assistant.model.seat import Seat
from assistant.model.text import listed
from assistant.rules.night import NightOutcome, Order
from assistant.rules.roles import is_mafia, role_of
from assistant.rules.roster import Roster


class Slot(NamedTuple):
    """One answer that a night waits for: a player's role, or with no seat the mafia's kill."""

    seat: Seat | None

    def __str__(self) -> str:
        return f"{self.seat.name} ({self.seat.role})" if self.seat else "the mafia's kill"


class Orders:
    def __init__(
        self, file: GameFile, roster: Roster, living: list[Seat], night: int, shots_spent: dict[Seat, int]
    ) -> None:
        self.rules, self.roster = file.rules, roster
        self.living = list(living)
        self.refusals: list[tuple[int, str]] = []
        self.spent = dict(shots_spent)
        self.answers: dict[Slot, Order | None] = {}
        """None is a pass."""
        for position, event in enumerate(file.events, 1):
            if isinstance(event, events.NightEvent) and event.night == night:
                try:
                    self._enter(event)
                except IllegalRuling as refusal:
                    self.refusals.append((position, str(refusal)))

    @property
    def standing(self) -> list[Order]:
        return [order for order in self.answers.values() if order]

    @property
    def slots(self) -> list[Slot]:
        powers = [Slot(seat) for seat in self.living if (role := role_of(seat)) and role.has_power]
        return [Slot(None), *(slot for slot in powers if slot.seat and self.shots_left(slot.seat) != 0)]

    @property
    def unheard(self) -> list[Slot]:
        """Those who could still act, and have neither acted nor passed."""
        if not all(seat.role for seat in self.roster.seats):
            return []
        return [slot for slot in self.slots if slot not in self.answers and self.actors(slot)]

    def shots_left(self, seat: Seat) -> int | None:
        role = role_of(seat)
        return role.shots - self.spent.get(seat, 0) if role and role.shots else None

    def actors(self, slot: Slot) -> list[Seat]:
        """Who is free to fill a slot."""
        if slot.seat:
            return [] if self._busy(slot.seat, Slot(None)) else [slot.seat]
        return [seat for seat in self.living if (is_mafia(seat) or not seat.role) and not self._busy(seat, Slot(seat))]

    def targets(self, actor: Seat, slot: Slot) -> list[Seat]:
        role = role_of(actor)
        if slot.seat and not (role and role.verb):
            return []
        return [seat for seat in self.living if seat is not actor and (slot.seat or not is_mafia(seat))]

    def _busy(self, seat: Seat, other: Slot) -> bool:
        order, role = self.answers.get(other), role_of(seat)
        return bool(not self.rules.role_and_kill and order and order.actor is seat and role and role.verb)

    def _enter(self, event: events.NightEvent) -> None:
        actor = self.roster[event.player]
        slot = Slot(actor if event.action == "role" else None)
        if isinstance(event, events.Withdraw):
            self.answers.pop(slot, None)
            return
        self._check_actor(actor, slot)
        if not isinstance(event, events.Action):
            self.answers[slot] = None
            return
        if actor not in self.actors(slot):
            raise IllegalRuling(f"In this game {actor.name} may use the role or perform the kill, but not both.")
        target = self.roster[event.target] if event.target else None
        self._check_target(actor, slot, target)
        self.answers[slot] = Order(actor, event.action, target)

    def _check_actor(self, actor: Seat, slot: Slot) -> None:
        if actor not in self.living:
            raise IllegalRuling(f"{actor.name} is dead, and cannot act.")
        if slot.seat is None and actor.role and not is_mafia(actor):
            killers = listed((seat.name for seat in self.actors(slot)), "or")
            raise IllegalRuling(f"{actor.name} is not mafia. The kill can be performed by {killers}.")
        if slot.seat and self.shots_left(actor) == 0:
            raise IllegalRuling(f"{actor.name} ({actor.role}) has no shot left.")
        if slot not in self.slots:
            others = listed(str(slot) for slot in self.slots)
            raise IllegalRuling(f"{actor.name} has no role to use. This night takes: {others}.")

    def _check_target(self, actor: Seat, slot: Slot, target: Seat | None) -> None:
        legal = self.targets(actor, slot)
        if target in legal or (target is None and not legal):
            return
        if not legal:
            raise IllegalRuling(f"The {actor.role} takes no target. Leave it out.")
        if target is None:
            why = "That needs a target"
        elif target is actor:
            why = "Nobody targets themselves"
        else:
            why = "The mafia do not kill their own" if target in self.living else f"{target.name} is dead"
        raise IllegalRuling(f"{why}. {actor.name} can target {listed((seat.name for seat in legal), 'or')}.")


class PlayedNight(NamedTuple):
    orders: Orders
    outcome: NightOutcome
