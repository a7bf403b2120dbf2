"""Flags that are raised once the replay is done, since only then is it known which outcome they bear on."""

from bisect import insort
from collections.abc import Iterable

from assistant.model.log import Entry
from assistant.rules.records import Flag, News
from assistant.rules.state import State


def raise_flag(state: State, flag: Flag, outcomes: Iterable[News]) -> None:
    """Put a flag in its place among the others and in the log, and let it hold up the outcomes that it bears on."""
    insort(state.flags, flag, key=lambda each: each.place.number)
    if not flag.after_win:
        insort(state.log, _entry(flag), key=lambda entry: entry.post)
    for outcome in outcomes:
        if not outcome.ruled:
            outcome.doubts.append(flag)
            _mark_for_checking(state, outcome)


def _mark_for_checking(state: State, outcome: News) -> None:
    for entry in state.log:
        is_at_outcome = entry.type == "majority" and entry.post == outcome.place.number
        if is_at_outcome and entry.keys.get("location") == outcome.location:
            entry.keys["check"] = True


def _entry(flag: Flag) -> Entry:
    post = flag.place.post
    keys = {"player": flag.player, "reason": flag.reason, "text": flag.text, "counted": flag.counted, "candidates": []}
    return Entry(flag.place.number, "flag", post.id if post else None, keys)
