"""A standard game: any players, any roles, one ballot a day. Other setups override what they do differently."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from assistant.model import events
from assistant.model.commands import Command
from assistant.model.errors import IllegalRuling
from assistant.model.post import Post
from assistant.model.seat import NO_ELIMINATION, Location, Seat, Side
from assistant.rules import days, voting
from assistant.rules.ballot import Ballot
from assistant.rules.records import News
from assistant.rules.roles import Role
from assistant.rules.state import Fix, State


class Standard:
    deals: ClassVar[tuple[tuple[Role, ...], ...]] = ()
    """The sets of roles that a game can have, one for each roll. Empty: any."""
    nights_are_secret: ClassVar[bool] = False
    """Whether a dawn has something to tell even when nobody dies."""
    daytalk: ClassVar[bool] = False
    own_events: ClassVar[tuple[type[events.Event], ...]] = ()

    def __init__(self, state: State) -> None:
        self.state = state

    @property
    def reads_signups(self) -> bool:
        return False

    def open_ballots(self) -> list[Ballot]:
        state = self.state
        return [Ballot(state.day, list(state.living), no_elimination_at_half=state.rules.no_elimination_at_half)]

    def act(self, seat: Seat, post: Post, commands: Sequence[Command]) -> None:
        """A living player's commands, by day."""
        if ballot := self.state.ballot_of(seat):
            voting.vote(self.state, seat, ballot, post, commands)

    def is_idle(self, seat: Seat | None, command: Command) -> bool:
        """Whether a command out of turn would have changed nothing anyway."""
        return False

    def forbids_talk(self, seat: Seat) -> bool:
        """Whether this post by a dead player is flagged: once a phase, after one farewell."""
        for excused, answer in ((self.state.farewells, False), (self.state.warned, True)):
            if seat not in excused:
                excused.add(seat)
                return answer
        return False

    def outcome_kind(self, choice: Seat) -> Literal["elimination", "dusk", "minigame"]:
        return "dusk" if choice is NO_ELIMINATION else "elimination"

    def settle(self, news: News) -> None:
        """Carry out a majority."""
        if news.subject and news.subject is not NO_ELIMINATION:
            days.flip(self.state, news.subject)
            news.flips.append(news.subject)
        self.state.twilight = True
        days.start_night(self.state)

    def end_with_no_elimination(self) -> News:
        return days.end_without_majority(self.state)

    def location_fixed_by(self, fix: Fix) -> Location | None:
        return None

    def kill(self, seat: Seat) -> None:
        days.kill(self.state, seat)
        days.check_win(self.state)

    def obstacle_to(self, day: int) -> str:
        """Why that day cannot start yet, if it cannot."""
        return ""

    def end_night(self, day: int) -> None:
        """Resolve what happens before that day."""

    def dawn_facts(self, dawn: News) -> dict[str, list[Seat]]:
        """Whom a dawn's post names, under the word for what happened to them."""
        return {"dead": dawn.flips} if dawn.flips else {}

    def winner(self) -> Side | None:
        return None

    def apply(self, event: events.Signup | events.Award) -> None:
        raise IllegalRuling("Only Guardians of the Fortress has locations.")

    def finish(self) -> None:
        """After the last post: refuse the events that belong to other setups, or to a night that is still open."""
        for position, event in enumerate(self.state.file.events, 1):
            special = isinstance(event, events.Swap | events.Confirm | events.NightEvent)
            if special and not isinstance(event, self.own_events):
                self.state.refuse(position, f"A {self.state.file.setup} game has no `{event.type}` events.")
