"""Ordinary days: any players, any roles, one ballot a day."""

from collections.abc import Sequence
from types import UnionType

from assistant.model.commands import Command
from assistant.model.errors import IllegalRuling
from assistant.model.post import Post
from assistant.model.results import Ending
from assistant.model.schema import events
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.rules.ballot import Ballot
from assistant.rules.day import phases, voting
from assistant.rules.records import News
from assistant.rules.state import State

_FORTRESS_EVENTS = events.Swap | events.Confirm


class Ordinary:
    checks_roles = resolves_nights = has_fortress = False
    foreign_events: type | UnionType = _FORTRESS_EVENTS | events.NightWord

    def begin(self, state: State) -> None:
        state.resolves_nights = self.resolves_nights

    def open_ballots(self, state: State) -> list[Ballot]:
        return [Ballot(state.day, list(state.living), no_elimination_at_half=state.rules.no_elimination_at_half)]

    def open_night(self, state: State) -> None:
        pass

    def act(self, state: State, seat: Seat, post: Post, commands: Sequence[Command]) -> None:
        if ballot := state.ballot_of(seat):
            voting.vote(state, self, seat, ballot, post, commands)

    def apply(self, state: State, event: events.PostEvent) -> None:
        if isinstance(event, events.Use):
            raise IllegalRuling(f"A {state.file.setup} game has no roles that act by day.")
        if isinstance(event, events.Revive):
            phases.bring_back(state, state.roster[event.player])
            return
        if not isinstance(event, events.Kill):
            raise IllegalRuling("Only Guardians of the Fortress has locations.")
        phases.kill(state, state.living_seat(event.player))
        phases.check_win(state, self)

    def settle(self, state: State, news: News) -> None:
        if news.subject and news.subject is not NO_ELIMINATION:
            phases.flip(state, news.subject)
            news.flips.append(news.subject)
        state.twilight = True
        phases.start_night(state, self)

    def end_with_no_elimination(self, state: State) -> News:
        return phases.end_without_majority(state, self)

    def end_night(self, state: State, day: int) -> None:
        pass

    def ending(self, state: State) -> Ending | None:
        return None

    def finish(self, state: State) -> None:
        for position, event in enumerate(state.file.events, 1):
            if isinstance(event, self.foreign_events):
                state.refuse(position, f"A {state.file.setup} game has no `{event.type}` events.")
