"""The changes to a game's house rules that are worth a trial, each of which costs a replay."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from assistant.game.learning.habits import Habits
from assistant.model.schema.events import Deadline
from assistant.model.schema.house_rules import RULES
from assistant.model.schema.vote_style import USUAL, Styles, in_words
from assistant.model.seat import NO_ELIMINATION
from assistant.rules.state import State

STYLE = "vote_style"


class RuleChange(NamedTuple):
    key: str
    value: Any

    @property
    def is_rare(self) -> bool:
        """It is suspected only where the counts dispute several votes."""
        return self.key != STYLE and self.key not in _MAY_MATTER

    @property
    def words(self) -> str:
        """To follow "if"."""
        if self.key == STYLE:
            return f"the votes that counted were those written {in_words(self.value)}"
        return (RULES[self.key].learnt or {})[self.value]


NO_HAMMER = RuleChange("hammer", False)


def _has_majority(state: State) -> bool:
    return any(entry.type == "majority" for entry in state.log) or any(flag.kind == "conduct" for flag in state.flags)


def _may_spare(state: State) -> bool:
    sparing = {(move.ballot, move.voter) for move in state.moves if move.target is NO_ELIMINATION}
    return any(2 * sum(on is ballot for on, _ in sparing) >= len(ballot.voters) for ballot, _ in sparing)


def _has_second_thoughts(state: State) -> bool:
    if state.rules.hammer_can_be_taken_back:
        return any("takes back" in flag.reason for flag in state.flags)
    return _has_majority(state)


def _has_deadline(state: State) -> bool:
    return bool(state.rules.day_length) or any(isinstance(event, Deadline) for event in state.file.events)


_MAY_MATTER: dict[str, Callable[[State], bool]] = {
    "hammer": lambda state: not state.rules.hammer or _has_majority(state),
    "no_elimination_at_half": lambda state: state.rules.hammer and _may_spare(state),
    "hammer_can_be_taken_back": lambda state: state.rules.hammer and _has_second_thoughts(state),
    "count_late_votes": _has_deadline,
}
"""Whether another value could change anything so far. A rule that is not here is a rare one."""


def candidates(state: State, habits: Habits, in_question: set[str], with_rare: bool) -> Iterator[RuleChange]:
    """A style is tried only if it reads otherwise one of the posts `in_question`, given by their ids."""
    for key, setting in RULES.items():
        if setting.learnt and (_MAY_MATTER[key](state) if key in _MAY_MATTER else with_rare):
            yield from (RuleChange(key, value) for value in setting.learnt if value != getattr(state.rules, key))
    counted = habits.written_in(state.rules.vote_style)
    tried = {counted}
    for styles in _styles_near(state.rules.vote_style, habits):
        written = habits.written_in(styles)
        if written not in tried and 2 * len(written) > len(counted) and (written ^ counted) & in_question:
            tried.add(written)
            yield RuleChange(STYLE, styles)


def _styles_near(styles: Styles, habits: Habits) -> Iterator[Styles]:
    """With one way more; with only the commonest; with one fewer."""
    yield from ((*(styles or USUAL), way) for way in habits.ways(outside=styles))
    yield from ((way,) for way in habits.ways()[:1])
    seen = [style for style in styles or USUAL if habits.written_in((style,))]
    yield from (tuple(style for style in seen if style != dropped) for dropped in seen if len(seen) > 1)
