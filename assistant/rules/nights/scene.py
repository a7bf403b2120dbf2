"""What every step of a night consults: the players, their actions, and which passive parts are on."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from assistant.model.results import Decision
from assistant.model.roles import TOWN, Ability, Effect, Modifier
from assistant.model.seat import Seat
from assistant.rules.nights.actions import Attempt, Verdict
from assistant.rules.nights.lineup import Lineup


class Scene:
    def __init__(self, lineup: Lineup, actions: Iterable[Attempt], verdicts: Iterable[Verdict]) -> None:
        self.lineup = lineup
        self.rules = lineup.rules
        self.verdicts = list(verdicts)
        self._decided = {(verdict.seat, verdict.decision) for verdict in self.verdicts}
        self.sent = sorted(actions, key=lambda action: (action.actor.name, action.ability.name))
        """In an order that depends neither on entry nor on the seats."""
        self.actions = [self._as_decided(action) for action in self.sent]
        self.few_foes = sum(map(self.is_foe, lineup.living)) == 1
        """When the Lazy do nothing."""

        switched = {(action.actor, action.ability) for action in self.sent}
        self._on: defaultdict[Seat, list[Ability]] = defaultdict(list)
        for seat, kit in lineup.living.items():
            for ability in kit.abilities:
                is_on = (seat, ability) in switched if ability.is_switch else self._is_always_on(ability)
                if is_on and not self.is_idle(ability):
                    self._on[seat].append(ability)

    def _as_decided(self, action: Attempt) -> Attempt:
        if action.ability.by_hand and self.decided(action.actor, Decision.USUAL):
            return replace(action, ability=replace(action.ability, unknown=()))
        return action

    def _is_always_on(self, ability: Ability) -> bool:
        if ability.acts or ability.part.targets:
            return False
        return ability.limits.allow(self.lineup.number) and not (self.lineup.by_day and _is_nightly(ability))

    def decided(self, seat: Seat, decision: Decision) -> bool:
        return (seat, decision) in self._decided

    def passives(self, seat: Seat, effect: Effect) -> list[Ability]:
        return [ability for ability in self._on.get(seat, ()) if effect in ability.effect]

    def has(self, seat: Seat, effect: Effect) -> bool:
        """Whether a passive part of theirs is on."""
        return seat in self._on and bool(self.passives(seat, effect))

    def is_foe(self, seat: Seat) -> bool:
        """Whether they are known not to be town."""
        return self.lineup[seat].role.side not in (TOWN, None)

    def is_idle(self, ability: Ability) -> bool:
        return Modifier.LAZY in ability.limits and self.few_foes

    def is_strong(self, action: Attempt) -> bool:
        return action.does(Effect.KILL) and self._is_enhanced(action, Effect.STRONG)

    def is_unseen(self, action: Attempt) -> bool:
        return self._is_enhanced(action, Effect.UNSEEN)

    def _is_enhanced(self, action: Attempt, effect: Effect) -> bool:
        """Strongman and Ninja serve the side's kill, or the own action of a player who has no such kill."""
        served = action.is_side_kill or self.lineup[action.actor].role.kill is None
        return served and self.has(action.actor, effect)


def _is_nightly(ability: Ability) -> bool:
    """Limited to some nights, and so off by day."""
    return bool(ability.limits.modifiers & {Modifier.NIGHT_N, Modifier.ODD_NIGHT, Modifier.EVEN_NIGHT})
