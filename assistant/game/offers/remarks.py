"""Whether a line that gives no order for an action is about that action all the same. What it means is not guessed."""

from functools import cached_property

from assistant.game.offers.meanings import Interpreter
from assistant.game.offers.offer import Offer
from assistant.model.seat import Seat
from assistant.reading.second_thoughts import changes_mind, is_qualified, points_back
from assistant.rules.nights.sheet import Slot


class Bearing:
    """What one line bears on. `is_clear_order` says that it is wholly understood, as an order for another action."""

    def __init__(self, interpreter: Interpreter, line: str, *, is_clear_order: bool) -> None:
        self._interpreter, self._line, self._is_clear_order = interpreter, line, is_clear_order
        self._verbs = interpreter.reader.verbs_in(line)

    @cached_property
    def _named(self) -> set[Seat]:
        return self._interpreter.reader.seats_in(self._line)

    def may_change(self, offer: Offer, slot: Slot, *, in_same_post: bool) -> bool:
        """For an action that has an order: its verb, a player whom it could be aimed at, or a second thought."""
        if self._has_verb_of(slot):
            return True
        if self._verbs:  # It is about another action, unless it also names this one's target.
            actions = [choice.answer.action for choice in offer.choices if choice.answer.action]
            return not self._is_clear_order and any(self._named.intersection(each.targets) for each in actions)
        if in_same_post and is_qualified(self._line):
            return True
        return self._names_a_target_of(slot) or self.goes_back_on(slot)

    def speaks_of(self, slot: Slot) -> bool:
        """For an action that has no order. A group's kill needs no verb: a name is enough to settle on it."""
        if self._has_verb_of(slot):
            return True
        return slot.seat is None and not self._verbs and self._names_a_target_of(slot)

    def goes_back_on(self, slot: Slot) -> bool:
        is_about_another = bool(self._verbs) and not self._has_verb_of(slot)
        return not is_about_another and (changes_mind(self._line) or points_back(self._line))

    def _has_verb_of(self, slot: Slot) -> bool:
        return not self._verbs.isdisjoint(self._interpreter.verbs_for(slot))

    def _names_a_target_of(self, slot: Slot) -> bool:
        return not self._named.isdisjoint(self._interpreter.targets_for(slot))
