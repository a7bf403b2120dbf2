"""The twelve-role wheel: ordinary days, and nights that the assistant resolves."""

from collections import Counter

from assistant.model import events
from assistant.model.seat import Side
from assistant.rules import night
from assistant.rules.day import phases
from assistant.rules.modes.ordinary import Ordinary
from assistant.rules.orders import Orders, PlayedNight
from assistant.rules.roles import WHEEL_DEALS, is_mafia
from assistant.rules.state import State


class Wheel(Ordinary):
    foreign_events = events.Swap | events.Confirm

    def begin(self, state: State) -> None:
        held = Counter(seat.role for seat in state.seats)
        rolls = (n for n, deal in enumerate(WHEEL_DEALS, 1) if Counter(role.name for role in deal) == held)
        state.roll, state.resolves_nights = next(rolls, None), True

    def end_night(self, state: State, day: int) -> None:
        for number in range(max(state.day, 1), day):
            state.nights[number] = _work_out(state, number)
            outcome = state.nights[number].outcome
            state.shots_spent.update(order.actor for order in outcome.orders if order.power.shots)
            if not state.roles_known:
                outcome.results.clear()
            for seat, text, names in outcome.results:
                state.record("result", player=seat.name, text=text, **({} if names is None else {"names": names}))
            for seat in outcome.deaths:
                phases.kill(state, seat)

    def winner(self, state: State) -> Side | None:
        if not state.roles_known:
            return None
        mafia = sum(map(is_mafia, state.living))
        return "town" if mafia == 0 else "mafia" if mafia * 2 >= len(state.living) else None

    def finish(self, state: State) -> None:
        super().finish(state)
        if state.day and not state.is_day and not state.won:
            state.tonight = _work_out(state, state.day)


def _work_out(state: State, number: int) -> PlayedNight:
    orders = Orders(state.file, state.roster, state.living, number, state.shots_spent)
    for position, text in orders.refusals:
        state.refuse(position, text)
    return PlayedNight(orders, night.resolve(orders.standing, state.rules))
