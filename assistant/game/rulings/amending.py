"""Rulings into the game file: tried in a replay first, refused if illegal, and reported by what they change."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from assistant.game.game import Game
from assistant.game.journal import amending
from assistant.game.rulings.posted_outcomes import pins_due
from assistant.gamefile.amend import Amendment
from assistant.model import events
from assistant.model.advice import Advice, Cure
from assistant.model.errors import IllegalRuling
from assistant.model.log import Entry
from assistant.render.entries import describe
from assistant.rules.records import News
from assistant.rules.state import State

MOST_CHANGES = 25


@dataclass(frozen=True)
class Change:
    game: Game
    """As it is afterwards."""
    events: list[events.Event]
    """Those written, or for `undo` removed."""
    gone: list[Entry]
    new: list[Entry]

    def lines(self, gone: str, new: str) -> tuple[list[str], int]:
        """The first differences in the thread's order, each after its label, and how many more there are."""
        both = [(gone, entry) for entry in self.gone] + [(new, entry) for entry in self.new]
        first = sorted(both, key=lambda each: each[1].post)[:MOST_CHANGES]
        return [f"{label}#{entry.post} {describe(entry)}" for label, entry in first], len(both) - len(first)


def rule(game: Game, ruling: Sequence[events.Event]) -> Change:
    """Write events as one ruling, or raise `IllegalRuling` and write nothing."""
    with amending(game.path) as amendment:
        before = _pinned(game, amendment)
        for index, event in enumerate(ruling):
            amendment.add_event(event.model_copy(update={"same_ruling": index > 0}))
        after = replace(before, file=amendment.file)
        if why := why_illegal(before, after):
            raise IllegalRuling(why)
        after = _pinned(after, amendment, same_ruling=True)
    return _change(before, after, list(ruling))


def undo(game: Game, override: bool = False) -> Change:
    """Take back the moderator's last ruling. What was pinned later stays."""
    with amending(game.path) as amendment:
        before = _pinned(game, amendment)
        written = before.file.events
        heads = [index for index, event in enumerate(written) if not event.automatic and not event.same_ruling]
        if not heads:
            raise IllegalRuling("There is no ruling to take back.")
        end = next((i for i in range(heads[-1] + 1, len(written)) if not written[i].same_ruling), len(written))
        for index in reversed(range(heads[-1], end)):
            amendment.remove("events", index)
        after = replace(before, file=amendment.file)
        if not override and not isinstance(written[heads[-1]], events.Posted | events.Day):
            guard_posted(before, after)
    return _change(before, after, [event for event in written[heads[-1] : end] if not event.automatic])


def guard_posted(before: Game, after: Game) -> None:
    """Refuse a change that would alter what the thread has been told."""
    now = {_facts(after.state, news) for news in after.state.news}
    for news in before.state.news:
        where = news.told or news.place
        public = where.post and (news.told or news.kind == "dawn")
        if public and news.kind != "replacement" and _facts(before.state, news) not in now:
            fact = f"That would change what post {where.number} told the thread, so it stands."
            raise IllegalRuling(Advice(fact, Cure.OVERRIDE))


def _facts(state: State, news: News) -> Hashable:
    named = [news.flips, [news.subject] if news.subject else []]
    named += state.dawn_facts(news).values() if news.kind == "dawn" else []
    seats = tuple(frozenset(state.seats.index(seat) for seat in each if seat in state.seats) for each in named)
    night = state.nights.get(news.day - 1) if news.kind == "dawn" else None
    results = tuple(result.text for result in night.resolution.results) if night else ()
    return news.kind, news.day, news.location, news.side, seats, results


def pin(game: Game) -> Game:
    """Write down the outcomes that have been posted since last time."""
    if not pins_due(game):
        return game
    with amending(game.path) as amendment:
        return _pinned(game, amendment)


def _pinned(game: Game, amendment: Amendment, same_ruling: bool = False) -> Game:
    file = amendment.file
    game = game if file == game.file else replace(game, file=file)
    pins = pins_due(game)
    for event in pins:
        amendment.add_event(event.model_copy(update={"same_ruling": same_ruling}))
    return replace(game, file=amendment.file) if pins else game


def why_illegal(before: Game, after: Game) -> str:
    """Why the rules do not take the events that `after` adds; empty if they do."""
    state, known = after.state, len(before.file.events)
    for entry in state.refusals:
        if entry.keys["event"] > known:
            return Advice.of(entry.keys["text"])
    for event in after.file.events[known:]:
        if isinstance(event, events.Day) and not state.dawn_of(event.number):
            return f"{state.obstacle_to(event.number) or 'That day cannot start there'}."
    return ""


def _change(before: Game, after: Game, ruling: list[events.Event]) -> Change:
    def missing(one: Game, other: Game) -> list[Entry]:
        left = Counter((entry.post, describe(entry)) for entry in other.state.log)
        found = []
        for entry in one.state.log:
            left[key := (entry.post, describe(entry))] -= 1
            if left[key] < 0:
                found.append(entry)
        return found

    return Change(after, ruling, missing(before, after), missing(after, before))
