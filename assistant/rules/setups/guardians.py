"""Guardians of the Fortress, designed by Something_Smart: signups, a swap, and three minigames at once."""

from collections.abc import Sequence
from typing import Literal

from assistant.model import events
from assistant.model.commands import Command
from assistant.model.errors import IllegalRuling
from assistant.model.post import Post
from assistant.model.seat import LOCATIONS, Location, Seat, Side
from assistant.model.text import listed
from assistant.rules import days, voting
from assistant.rules.ballot import Ballot
from assistant.rules.intent import Step, doubt_about, in_earnest
from assistant.rules.records import News, Place
from assistant.rules.roles import GOON, TOWNIE, is_mafia
from assistant.rules.setups.fortress import (
    Layout,
    confirmable,
    legal_swaps,
    mafia_locations,
    open_locations,
    standing_at,
    swapped,
)
from assistant.rules.setups.standard import Standard
from assistant.rules.state import Fix, State


class Guardians(Standard):
    deals = ((*[TOWNIE] * 6, *[GOON] * 3),)
    nights_are_secret = True
    daytalk = True
    own_events = (events.Swap, events.Confirm)

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.signups: Layout = {}
        """Day 1's locations, in the order of signing up."""
        self.signed_at: dict[Seat, Place] = {}
        self.forced: Seat | None = None
        self.swap: tuple[Seat, Seat] | None = None
        self.confirmed: Seat | None = None
        self.pinned = any(isinstance(event, events.Signup) and event.automatic for event in state.file.events)

    @property
    def reads_signups(self) -> bool:
        return self.state.day < 2

    @property
    def layout(self) -> Layout:
        """The locations after the swap, which is secret until dawn."""
        return swapped(self.signups, *self.swap) if self.swap else self.signups

    def open_ballots(self) -> list[Ballot]:
        if self.state.day == 1:
            return []
        return [Ballot(self.state.day, standing_at(self.layout, location), location) for location in LOCATIONS]

    def act(self, seat: Seat, post: Post, commands: Sequence[Command]) -> None:
        state = self.state
        if state.day > 1:
            super().act(seat, post, commands)
            return
        wanted = {command.name for command in commands if command.kind == "signup" and not command.doubt}
        meant = [command for command in in_earnest(state, commands, state.living) if not self.is_idle(seat, command)]
        steps = [Step(command, problem=self._problem(seat, command, len(wanted))) for command in meant]
        state.steps[post.id] = steps
        good = next((step.command for step in steps if not step.problem), None)
        if good and voting.too_late(state, seat, post, good):
            return
        if bad := next((step for step in steps if step.problem), None):
            state.flag("signup", seat, bad.problem, bad.command.text, counted=good is not None)
        if good:
            self._place(seat, next(location for location in LOCATIONS if location == good.name))

    def is_idle(self, seat: Seat | None, command: Command) -> bool:
        if command.kind == "unvote":
            return seat not in self.signups
        if command.doubt == "unclear-signup":
            return seat is None or seat in self.signups or not self.state.is_day
        return command.kind == "signup" and seat in self.signups and self.signups[seat] == command.name

    def _problem(self, seat: Seat, command: Command, locations_named: int) -> str:
        if command.doubt == "too-large":
            return doubt_about(self.state, command)
        if command.kind == "vote":
            return "a vote, but nobody is eliminated on Day 1"
        if seat in self.signups:
            return f"already guards the {self.signups[seat]}, for good"
        if doubt := doubt_about(self.state, command):
            return doubt
        if locations_named > 1:
            return "names more than one location"
        if command.name not in open_locations(self.signups):
            return f"the {command.name} is full"
        return "the locations have been posted, and stand" if self.pinned else ""

    def _place(self, seat: Seat, location: Location) -> None:
        state = self.state
        self.signups[seat], self.signed_at[seat] = location, state.here
        state.record("signup", player=seat.name, location=location, forced=seat is self.forced)
        if location not in open_locations(self.signups):
            state.record("full", location=location)
        left = [seat for seat in state.seats if seat not in self.signups]
        if len(left) == 1:
            self.forced = left[0]
            self._place(left[0], open_locations(self.signups)[0])
        elif not left:
            state.day = 1
            doubts = [] if self.pinned else state.doubts_about(None)
            state.add_news(News("locations", 1, state.here, doubts=doubts, told=state.here if self.pinned else None))
            days.start_night(state)
            if not state.won:
                self._take_choices()

    def _take_choices(self) -> None:
        """The last legal swap stands, and then the last confirmation that is legal after it."""
        state = self.state
        confirms = []
        for position, event in enumerate(state.file.events, 1):
            if isinstance(event, events.Swap):
                self._take_swap(position, state.roster[event.players[0]], state.roster[event.players[1]])
            elif isinstance(event, events.Confirm):
                seat = state.roster[event.player]
                confirms.append((position, seat, bool(self.swap) and seat in confirmable(self.layout)))
        townies = confirmable(self.layout)
        for position, seat, was_legal in confirms:
            replaced = was_legal and position != confirms[-1][0]
            if self.swap and seat in townies:
                self.confirmed = seat
            elif (self.swap and not replaced) or is_mafia(seat):
                names = listed((seat.name for seat in townies), "or")
                state.refuse(position, f"The confirmed player must be town, at the Gate after the swap: {names}.")

    def _take_swap(self, position: int, one: Seat, other: Seat) -> None:
        legal = legal_swaps(self.signups)
        if (one, other) in legal or (other, one) in legal:
            self.swap = one, other
            return
        pairs = "; ".join(f"{a.name} and {b.name}" for a, b in legal)
        why = "The two must stand at different locations, and the swap must leave one mafia member at each."
        self.state.refuse(position, f"{why} Legal swaps: {pairs}.")

    def obstacle_to(self, day: int) -> str:
        if day > 2:
            raise IllegalRuling("Guardians of the Fortress has two days.")
        if day == 1:
            return ""
        if self.forced is None:
            return "Day 2 cannot start: some players have no location yet"
        if not (self.swap and self.confirmed):
            return f"Day 2 cannot start: it needs a legal {'confirmed townie' if self.swap else 'swap'}"
        return ""

    def dawn_facts(self, dawn: News) -> dict[str, list[Seat]]:
        if dawn.day > 1 and self.swap and self.confirmed:
            return {"swapped": list(self.swap), "confirmed": [self.confirmed]}
        return {}

    def forbids_talk(self, seat: Seat) -> bool:
        return seat is not self.confirmed

    def outcome_kind(self, choice: Seat) -> Literal["minigame"]:
        return "minigame"

    def settle(self, news: News) -> None:
        state = self.state
        if news.subject and news.subject.role:
            news.side = "town" if is_mafia(news.subject) != (news.location == "Keep") else "mafia"
        if self._is_certain(news):
            state.record("minigame", location=news.location, winner=news.side)
        for seat in news.ballot.voters if news.ballot else []:
            days.flip(state, seat)
            news.flips.append(seat)
        days.check_win(state)

    def _is_certain(self, news: News) -> bool:
        """Without every role, a minigame's winner may be shown in a count, but only an award is logged or wins."""
        return bool(news.location and news.side) and (self.state.roles_known or news.kind == "award")

    def winner(self) -> Side | None:
        if self.forced and self.state.roles_known and len(mafia_locations(self.signups)) == 1:
            return "town"
        sides = [news.side for news in self.state.news if news.side and self._is_certain(news)]
        return next((side for side in sides if sides.count(side) > 1), None)

    def location_fixed_by(self, fix: Fix) -> Location | None:
        return self.layout.get(self.state.roster[fix.player]) if isinstance(fix, events.Eliminate) else None

    def end_with_no_elimination(self) -> News:
        cure = "Place the players who are left" if self.state.day == 1 else "Rule on each open minigame"
        raise IllegalRuling(f"A day of Guardians cannot just end. {cure}.")

    def kill(self, seat: Seat) -> None:
        raise IllegalRuling("Nobody is killed in Guardians. Replace the player, or award their minigame.")

    def apply(self, event: events.Signup | events.Award) -> None:
        if isinstance(event, events.Award):
            self._award(event)
            return
        seat, free = self.state.roster[event.player], open_locations(self.signups)
        if self.signups.get(seat) == event.location:
            return
        if seat in self.signups:
            where = f"the {self.signups[seat]} (post {self.signed_at[seat].number})"
            raise IllegalRuling(f"{seat.name} already guards {where}. To change that, rule on that post.")
        if event.location not in free:
            raise IllegalRuling(f"The {event.location} is full. There is room at the {listed(free, 'or the')}.")
        self._place(seat, event.location)

    def _award(self, event: events.Award) -> None:
        state = self.state
        playing = {ballot.location: ballot for ballot in state.ballots if ballot.location and not ballot.closed}
        if event.location not in playing:
            others = f"Open: the {listed(playing, 'and the')}." if playing else "None is open."
            raise IllegalRuling(f"The {event.location}'s minigame is not open. {others}")
        ballot = playing[event.location]
        ballot.closed = True
        self.settle(state.add_news(News("award", state.day, state.here, ballot=ballot, side=event.side, ruled=True)))
