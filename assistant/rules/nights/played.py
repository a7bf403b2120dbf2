"""A game file's events, as the actions and verdicts of one night, or of one moment by day."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from assistant.model.errors import IllegalRuling
from assistant.model.roles import Ability
from assistant.model.schema import events
from assistant.model.seat import Seat
from assistant.rules.nights.actions import Attempt, Verdict
from assistant.rules.nights.lineup import Lineup
from assistant.rules.nights.resolution import Resolution
from assistant.rules.nights.resolve import resolve
from assistant.rules.nights.sheet import Sheet, ability_called
from assistant.rules.roster import Roster


class PlayedNight(NamedTuple):
    sheet: Sheet
    resolution: Resolution
    refusals: list[tuple[int, str]]
    """The illegal events' places in the file, and why each is."""
    lapsed: list[int]
    """Those of them that were entered before a death that the moderator then ruled."""


def play_night(
    lineup: Lineup, roster: Roster, words: Iterable[tuple[int, events.NightWord]], written: Sequence[events.Event]
) -> PlayedNight:
    """`words` are this night's events, each after its place among all that are `written` in the file."""
    sheet, refusals, lapsed = Sheet(lineup), [], []
    for position, event in words:
        try:
            _enter(sheet, roster, event)
        except IllegalRuling as refusal:
            refusals.append((position, str(refusal)))
            killed_since = {roster[later.player] for later in written[position:] if isinstance(later, events.Kill)}
            named = {roster[name] for _, name in event.players_named()}
            if (named & killed_since).difference(lineup.living):
                lapsed.append(position)
                _reopen(sheet, roster, event)
    return PlayedNight(sheet, resolve(lineup, sheet.actions, sheet.verdicts), refusals, lapsed)


def _reopen(sheet: Sheet, roster: Roster, event: events.NightWord) -> None:
    """The answer that a lapsed one had replaced does not come back: its owner is asked again."""
    if isinstance(event, events.NightEvent):
        seat = roster.among(event.player, sheet.lineup.living)
        targeted = bool(event.target) if isinstance(event, events.Action) else None
        with suppress(IllegalRuling):
            sheet.withdraw(sheet.slot_of(seat, ability_called(sheet.lineup, seat, event.action, targeted=targeted)))


def _enter(sheet: Sheet, roster: Roster, event: events.NightWord) -> None:
    lineup = sheet.lineup
    seat = roster.among(event.player, lineup.living)
    sheet.check_alive(seat)
    if isinstance(event, events.Outcome):
        by = roster.among(event.by, lineup.living) if event.by else None
        sheet.decide(Verdict(event.effect, seat, by, event.text))
    elif isinstance(event, events.Action):
        ability = ability_called(lineup, seat, event.action, targeted=bool(event.target))
        sheet.enter(action_of(lineup, roster, seat, ability, event))
    elif isinstance(event, events.Withdraw):
        sheet.withdraw(sheet.slot_of(seat, ability_called(lineup, seat, event.action)))
    else:
        sheet.enter_pass(seat, ability_called(lineup, seat, event.action))


def action_of(
    lineup: Lineup, roster: Roster, seat: Seat, ability: Ability, event: events.Action | events.Use
) -> Attempt:
    targets = tuple(roster.among(name, lineup.living) for name in (event.target, event.second_target) if name)
    return Attempt(seat, ability, targets, event.message)
