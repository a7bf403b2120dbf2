"""The twelve-role wheel: standard days, and nights that the assistant resolves."""

from collections import Counter
from typing import NamedTuple

from assistant.model import events
from assistant.model.seat import Seat, Side
from assistant.rules import days, night
from assistant.rules.orders import Orders
from assistant.rules.roles import GOON, TOWNIE, WHEEL, is_mafia, rolled
from assistant.rules.setups.standard import Standard
from assistant.rules.state import State


class Night(NamedTuple):
    orders: Orders
    outcome: night.Outcome


class Wheel(Standard):
    deals = tuple((*[TOWNIE] * 5, GOON, *rolled(number)) for number in range(1, len(WHEEL) + 1))
    nights_are_secret = True
    own_events = (events.NightEvent,)

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.nights: dict[int, Night] = {}
        """Those that are resolved."""
        self.tonight: Night | None = None
        """The open night, as it would be resolved now."""
        self.shots_spent: Counter[Seat] = Counter()

    @property
    def roll(self) -> int | None:
        held = Counter(seat.role for seat in self.state.seats)
        rolls = (n for n, deal in enumerate(self.deals, 1) if Counter(role.name for role in deal) == held)
        return next(rolls, None)

    def _work_out(self, number: int) -> Night:
        orders = Orders(self.state, number, self.shots_spent)
        return Night(orders, night.resolve(orders.standing, self.state.rules))

    def end_night(self, day: int) -> None:
        state = self.state
        for number in range(max(state.day, 1), day):
            self.nights[number] = self._work_out(number)
            outcome = self.nights[number].outcome
            self.shots_spent.update(order.actor for order in outcome.orders if order.power.shots)
            if not state.roles_known:
                outcome.results.clear()
            for seat, text, names in outcome.results:
                state.record("result", player=seat.name, text=text, **({} if names is None else {"names": names}))
            for seat in outcome.deaths:
                days.kill(state, seat)

    def winner(self) -> Side | None:
        if not self.state.roles_known:
            return None
        mafia = sum(map(is_mafia, self.state.living))
        return "town" if mafia == 0 else "mafia" if mafia * 2 >= len(self.state.living) else None

    def finish(self) -> None:
        super().finish()
        if self.state.day and not self.state.is_day and not self.state.won:
            self.tonight = self._work_out(self.state.day)
