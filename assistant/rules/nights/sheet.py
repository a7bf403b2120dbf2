"""One night's answers as the moderator enters them: which stand, and who has yet to be heard from."""

from functools import cached_property
from typing import NamedTuple

from assistant.model.errors import IllegalRuling
from assistant.model.parts import HOME_MADE, SIDE_KILL
from assistant.model.results import Decision
from assistant.model.roles import Ability, Effect, Modifier, Side
from assistant.model.schema.fields import loose
from assistant.model.seat import Seat
from assistant.model.text import listed
from assistant.reading.roles.reader import part_called
from assistant.rules.nights import choices
from assistant.rules.nights.actions import Attempt, Verdict
from assistant.rules.nights.lineup import Lineup

_OPPOSITES = {Decision.DEATH: Decision.SURVIVAL, Decision.SURVIVAL: Decision.DEATH, Decision.RESULT: Decision.RESULT}


class Slot(NamedTuple):
    """One answer that a night waits for. A later answer replaces the earlier."""

    owner: Seat | Side
    """A group for its kill, and otherwise a player."""
    ability: Ability | None = None
    """What is used besides the player's one part: a switch, a Serial Killer's kill, each part of a Multitasker."""

    @property
    def seat(self) -> Seat | None:
        return self.owner if isinstance(self.owner, Seat) else None

    def __str__(self) -> str:
        if not isinstance(self.owner, Seat):
            return f"the {self.owner}'s kill"
        if self.ability is None:
            return f"{self.owner.name} ({self.owner.role})"
        return f"{self.owner.name}'s {self.ability.name}"


class Option(NamedTuple):
    """One way to fill a slot."""

    actor: Seat
    ability: Ability


def ability_called(lineup: Lineup, seat: Seat, typed: str, *, targeted: bool | None = None) -> Ability:
    """What an event's `action` means: `kill`, `role` (the player's only part that acts), or a part's name."""
    kit = lineup[seat]
    own = choices.own_powers(lineup, seat)
    if loose(typed) == "kill":
        if kit.role.kill:
            return kit.role.kill
        killers = listed((other.name for other, each in lineup.living.items() if each.role.kill), "or")
        instead = f" {seat.name} can use {listed((ability.name for ability in own), 'or')}." if own else ""
        raise IllegalRuling(f"{seat.name} has no side's kill. The kill can be performed by {killers}.{instead}")
    if not own:
        waits = ", as long as they wait as a Backup" if kit.waiting else ""
        raise IllegalRuling(f"{seat.name} has no role to use{waits}.")
    if loose(typed) == "role":
        own = [ability for ability in own if ability.by_day == lineup.by_day] or own
        fitting = [ability for ability in own if targeted in (None, bool(ability.part.targets))] or own
        fitting = [ability for ability in fitting if targeted is not None or not ability.is_switch] or fitting
    else:
        fitting = [ability for ability in own if loose(ability.name) == loose(typed)]
        fitting = fitting or [ability for ability in own if ability.part is part_called(typed)]
    if all(Modifier.COMBINED in ability.limits for ability in fitting):
        fitting = fitting[:1]
    if len({ability.name for ability in fitting}) != 1:
        names = listed(dict.fromkeys(ability.name for ability in own), "or")
        wrong = "has several parts" if fitting else f'has no part "{typed}" to use'
        raise IllegalRuling(f"{seat.name} ({kit.role.text}) {wrong}. Name the one that is meant: {names}.")
    return min(fitting, key=lambda ability: bool(choices.why_not_now(lineup, seat, ability)))


class Sheet:
    def __init__(self, lineup: Lineup) -> None:
        self.lineup = lineup
        self.answers: dict[Slot, Attempt | None] = {}
        """None is a pass."""
        self.verdicts: list[Verdict] = []

    @property
    def actions(self) -> list[Attempt]:
        return [action for action in self.answers.values() if action]

    @cached_property
    def _options(self) -> dict[Slot, list[Option]]:
        options: dict[Slot, list[Option]] = {}
        for seat in self.lineup.living:
            for ability in choices.usable(self.lineup, seat):
                options.setdefault(self.slot_of(seat, ability), []).append(Option(seat, ability))
        return dict(sorted(options.items(), key=lambda item: item[0].seat is not None))

    @property
    def slots(self) -> list[Slot]:
        """All that can be filled tonight: the groups' kills, and then the players in their order."""
        return list(self._options)

    @property
    def unheard(self) -> list[Slot]:
        """Those who could still act, and have neither acted nor passed."""
        return [slot for slot in self._options if slot not in self.answers and self._can_be_filled(slot)]

    def _can_be_filled(self, slot: Slot) -> bool:
        return any(choices.has_targets(self.lineup, *option) for option in self.options(slot))

    def options(self, slot: Slot, *, even_busy: bool = False) -> list[Option]:
        """The legal ones, given the other answers. `choices.targets` has the targets of each."""
        return [option for option in self._options.get(slot, ()) if even_busy or not self._is_busy(*option)]

    def shots_left(self, slot: Slot) -> int | None:
        """At dusk, of all that can fill the slot. None if any of it has no limit."""
        left = [self.lineup[actor].shots_left(ability) for actor, ability in self._options.get(slot, ())]
        return None if None in left or not left else sum(filter(None, left))

    def may_pass(self, slot: Slot) -> bool:
        compelled = any(Modifier.COMPULSIVE in option.ability.limits for option in self.options(slot))
        return not (compelled and self._can_be_filled(slot))

    def slot_of(self, seat: Seat, ability: Ability) -> Slot:
        kit, side = self.lineup[seat], choices.killing_side(self.lineup, seat)
        if ability.part is SIDE_KILL:
            return Slot(side) if side.is_group else Slot(seat, ability)
        is_extra = ability.is_switch or Effect.MULTITASK in kit.effects
        has_others = any(other.acts and other != ability for other in kit.abilities)
        return Slot(seat, ability if is_extra and has_others else None)

    def _is_busy(self, seat: Seat, ability: Ability) -> bool:
        """Where the killer may use no role, whether the player has already chosen the other of the two."""
        kit = self.lineup[seat]
        if self.lineup.rules.role_and_kill or not kit.role.kill or ability.is_switch or Effect.MULTITASK in kit.effects:
            return False
        other = self.answers.get(Slot(seat) if ability.part is SIDE_KILL else self.slot_of(seat, kit.role.kill))
        return other is not None and other.actor is seat and not other.ability.is_switch

    def enter(self, action: Attempt) -> None:
        self.check_alive(action.actor)
        choices.check(self.lineup, action)
        if self._is_busy(action.actor, action.ability):
            raise IllegalRuling(f"In this game {action.actor.name} may use the role or perform the kill, but not both.")
        self._answer(self.slot_of(action.actor, action.ability), action)

    def enter_pass(self, seat: Seat, ability: Ability) -> None:
        self.check_alive(seat)
        slot = self.slot_of(seat, ability)
        if slot not in self._options:
            raise IllegalRuling(choices.why_not_now(self.lineup, seat, ability))
        if not self.may_pass(slot):
            raise IllegalRuling(f"{seat.name} is Compulsive, and may not pass. If they send nothing, draw a target.")
        self._answer(slot, None)

    def withdraw(self, slot: Slot) -> None:
        self._answer(slot, None)
        del self.answers[slot]

    def _answer(self, slot: Slot, action: Attempt | None) -> None:
        """What the moderator said of a by-hand action goes with it, if it is changed."""
        before = self.answers.get(slot)
        is_same = before and action and (before.ability, before.targets) == (action.ability, action.targets)
        if before and before.ability.by_hand and not is_same:
            self.verdicts = [verdict for verdict in self.verdicts if verdict.by is not before.actor]
        self.answers[slot] = action

    def decide(self, verdict: Verdict) -> None:
        """`nothing` takes back all that was said of that by-hand action, or with no `by` of that player."""
        for seat in (verdict.seat, verdict.by or verdict.seat):
            self.check_alive(seat)
        if verdict.decision in (Decision.RESULT, Decision.MESSAGE) and not verdict.text.strip():
            raise IllegalRuling(f"A {verdict.decision} needs its text: what {verdict.seat.name} is told.")
        if verdict.by:
            self._check_by_hand(verdict.by, verdict.decision)
        self.verdicts = [earlier for earlier in self.verdicts if not _replaces(verdict, earlier)]
        if verdict.by or verdict.decision is not Decision.NOTHING:
            self.verdicts.append(verdict)

    def _check_by_hand(self, actor: Seat, decision: Decision) -> None:
        own = [action.ability for action in self.actions if action.actor is actor]
        if not own:
            raise IllegalRuling(f"{actor.name} has no action tonight. Enter it first, and then what it did.")
        parts = [ability.part for ability in own if ability.by_hand]
        if not parts:
            raise IllegalRuling(f"What {actor.name} does is worked out. To change it, overrule the night instead.")
        if decision is Decision.USUAL and set(parts) == {HOME_MADE}:
            raise IllegalRuling(f"The role of {actor.name} has no usual working. Say what it did.")

    def check_alive(self, seat: Seat) -> None:
        if seat not in self.lineup.living:
            raise IllegalRuling(f"{seat.name} is dead, and has no part in this night.")


def _replaces(later: Verdict, earlier: Verdict) -> bool:
    if later.decision is Decision.NOTHING:
        return earlier.by is later.by and (later.by is not None or earlier.seat is later.seat)
    if earlier.decision is Decision.NOTHING:
        return earlier.by is later.by
    return earlier == later or (earlier.seat is later.seat and earlier.decision is _OPPOSITES.get(later.decision))
