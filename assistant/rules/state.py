"""All that is known about a game at one point of its replay. It holds secrets."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from assistant.model.errors import IllegalRuling
from assistant.model.log import Entry
from assistant.model.numbering import Numbering
from assistant.model.post import Post
from assistant.model.schema import events
from assistant.model.schema.gamefile import GameFile
from assistant.model.seat import Location, Seat
from assistant.model.text import listed
from assistant.reading.seats.names import Names
from assistant.reading.seats.spelling import key_of
from assistant.rules.ballot import Ballot
from assistant.rules.fortress import Fortress
from assistant.rules.records import (
    OUTCOMES,
    Absence,
    DayUse,
    Due,
    Flag,
    FlagKind,
    Move,
    News,
    Pasted,
    Place,
    Reprieve,
    Step,
    Told,
)
from assistant.rules.roster import Roster

if TYPE_CHECKING:  # A count of a standard game need not wait for the nights' rules.
    from assistant.rules.nights.lineup import Lineup
    from assistant.rules.nights.played import PlayedNight

Fix = events.Eliminate | events.Night


class State:
    def __init__(self, file: GameFile) -> None:
        self.file = file
        self.rules = file.rules
        self.roster = Roster(file)
        self.seats = self.roster.seats
        self.names = Names(self.seats)
        self.living = list(self.seats)
        self.roles_known = all(seat.role for seat in self.seats)

        self.numbering = Numbering()
        self.here = Place(file.start)
        self.last_post: Post | None = None
        self.day = 0
        self.is_day = False
        self.twilight = False
        self.in_night_zero = False
        """The thread has been told of a Night 0, and Day 1 has not started."""
        self.ballots: list[Ballot] = []
        """Of the present day, or at night of the day before."""
        self.night_deaths: list[Seat] = []
        self.deadline = Due()
        self.deadlines_ahead: dict[int, Due] = {}
        self.note = ""
        self.is_reset_untold = False
        """Today's votes have been reset, and no post has said so."""
        self.won: News | None = None
        """Until the win is told, play goes on here with the log shut: a count that stopped would give it away."""

        self.log: list[Entry] = []
        self.flags: list[Flag] = []
        self.accepted_flags: list[Flag] = []
        """No longer the moderator's business, but a player still wants to know why a vote does not count."""
        self.flags_at_deadline: list[Flag] = []
        """They bear only on who leads the open day, so they are raised only once its deadline has passed."""
        self.moves: list[Move] = []
        self.news: list[News] = []
        self.pasted: list[Pasted] = []
        self.steps: dict[str, list[Step]] = {}
        """How each post's commands were understood, by post id."""
        self.command_texts: set[str] = set()
        self.failed_names: set[str] = set()
        """The keys of the names in commands that did not count."""
        self.posts_by: defaultdict[Seat, list[Post]] = defaultdict(list)
        self.moderator_posts: list[Post] = []
        self.prods: defaultdict[Seat, list[tuple[Place, datetime | None]]] = defaultdict(list)
        self.away: dict[Seat, list[Absence]] = {}
        """In the order of time, and none overlaps another."""
        self.away_ruled_at: dict[Seat, Place] = {}
        self.sought: dict[Seat, Place] = {}
        """The seats for which a replacement is sought, and since where."""
        self.reprieves: dict[Seat, Reprieve] = {}
        self.answered: set[str] = set()
        """The ids of posts whose questions to the moderator are closed."""

        self.accepted: dict[str, int] = {}
        """For each post that the moderator has accepted, by id, the last version seen."""
        self.revealed: set[Seat] = set()
        """Those whose role the moderator has allowed to be shown, though no post may show it."""
        self.farewells: set[Seat] = set()
        self.warned: set[Seat] = set()
        """The dead whose talk has been flagged in this phase."""
        self.fixes = [event for event in file.events if isinstance(event, Fix) and event.day]
        self.ruled_days = {event.number for event in file.events if isinstance(event, events.Day)}

        self.fortress: Fortress | None = None
        """In Guardians."""
        self.resolves_nights = False
        self.nights: dict[int, PlayedNight] = {}
        """Those that are resolved."""
        self.tonight: PlayedNight | None = None
        """The open night, as it would be resolved now."""
        self.day_uses: list[DayUse] = []
        self.told: list[Told] = []
        self.avenger: Seat | None = None
        """A Vengeful who has been eliminated, and has neither shot nor passed."""

    @cached_property
    def lineup(self) -> "Lineup":
        """Kept up only where nights are resolved."""
        from assistant.rules.nights.lineup import Lineup

        return Lineup.dealt(self.roster.roles, self.rules)

    @cached_property
    def roll(self) -> int | None:
        """The number of the deal, where the setup has several."""
        if not self.roles_known or len(self.file.deals) < 2:
            return None
        return self.roster.book.deal_with([(seat.role or "", seat.side) for seat in self.seats], self.file.deals)

    @cached_property
    def _night_words(self) -> dict[int, list[tuple[int, events.NightWord]]]:
        words = defaultdict(list)
        for position, event in enumerate(self.file.events, 1):
            if isinstance(event, events.NightWord):
                words[event.night].append((position, event))
        return words

    def play_night(self, number: int) -> "PlayedNight":
        """That night as it would be resolved now. It changes nothing."""
        from assistant.rules.nights.played import play_night

        lineup = self.lineup.at(number) if self.lineup.by_day else self.lineup
        return play_night(lineup, self.roster, self._night_words.get(number, ()), self.file.events)

    @property
    def takes_signups(self) -> bool:
        return bool(self.fortress and self.day < 2)

    @property
    def phase(self) -> str:
        return f"{'Day' if self.is_day else 'Night'} {self.day}" if self.day or self.in_night_zero else "Before Day 1"

    @property
    def over(self) -> bool:
        """The game is won, and the thread knows."""
        return bool(self.won and self.won.told)

    @property
    def dawns(self) -> list[News]:
        """With the last, where a night ended the game and no day followed."""
        return [news for news in self.news if news.kind == "dawn"]

    @property
    def day_starts(self) -> list[News]:
        return [dawn for dawn in self.dawns if dawn.day <= self.day]

    def unheard_in(self, night: int) -> list[str]:
        """The answers that a night which has ended still lacks. Any of them may change any result."""
        return list(map(str, self.nights[night].sheet.unheard)) if night in self.nights and self.roles_known else []

    def dawn_of(self, day: int) -> News | None:
        return next((dawn for dawn in self.dawns if dawn.day == day), None)

    def day_at(self, post: int) -> int:
        """The last day to start by that post, or 0."""
        return max((dawn.day for dawn in self.dawns if dawn.place.number <= post), default=0)

    def dawn_facts(self, dawn: News) -> dict[str, list[Seat]]:
        """Whom a dawn's post names, under the word for what happened to them."""
        fortress = self.fortress
        if fortress and dawn.day > 1 and fortress.swap and fortress.confirmed:
            return {"swapped": list(fortress.swap), "confirmed": [fortress.confirmed]}
        return {"dead": dawn.flips} if dawn.flips else {}

    def obstacle_to(self, day: int) -> str:
        """Why that day cannot start yet, if it cannot."""
        if self.resolves_nights and not self.won and self.play_night(self.day).resolution.questions:
            return f"Day {day} cannot start: Night {self.day} waits for the moderator to say what an action did"
        return self.fortress.obstacle_to(day) if self.fortress else ""

    @property
    def refusals(self) -> list[Entry]:
        """Those that the moderator should mend. An action that lapsed with a modkill needs nothing."""
        return [entry for entry in self.log if entry.type == "refused" and "lapsed" not in entry.keys]

    @property
    def moderator_here(self) -> str:
        """Whom to flag for a moderator's act: the present post's author, if there is such a post."""
        return self.here.post.author if self.here.post else self.file.moderators[0]

    def tell_all(self) -> None:
        self.is_reset_untold = False
        for news in self.news:
            news.told, news.only_pinned = news.told or self.here, False

    def record(self, type: str, **keys: Any) -> None:
        if not self.won or type == "refused":
            post = self.here.post
            self.log.append(Entry(self.here.number, type, post.id if post else None, keys))

    def refuse(self, position: int, text: str, lapsed: bool = False) -> None:
        self.record("refused", event=position, text=text, **({"lapsed": True} if lapsed else {}))

    def flag(self, kind: FlagKind, who: Seat | str, reason: str, text: str = "", **more: Any) -> None:
        """Ask the moderator to look at the present post, unless they have accepted it.

        A "dawn" flag stays out of the log, since by the rules that post means nothing.
        """
        post = self.here.post
        seat, name = (who, who.name) if isinstance(who, Seat) else (None, who)
        day = self.day if self.is_day else self.day + 1
        flag = Flag(self.here, kind, name, seat, reason, text, day, after_win=bool(self.won), **more)
        if post and self.accepted.get(post.id, -1) >= (len(post.versions) - 1 if kind == "edit" else 0):
            self.accepted_flags.append(flag)
            return
        self.flags.append(flag)
        candidates = [candidate.name for candidate in flag.candidates]
        if kind != "dawn":
            self.record("flag", player=name, reason=reason, text=text, counted=flag.counted, candidates=candidates)

    def keep_steps(self, post: Post, steps: list[Step]) -> None:
        self.steps[post.id] = steps
        self.command_texts.update(step.command.text for step in steps)
        self.failed_names.update(key_of(step.command.name) for step in steps if step.problem)

    def add_news(self, news: News) -> News:
        news.after_win = bool(self.won)
        self.news.append(news)
        return news

    def ballot_of(self, seat: Seat) -> Ballot | None:
        """The open ballot in which this seat votes."""
        for ballot in self.ballots:
            if not ballot.closed and seat in ballot.voters:
                return ballot
        return None

    def living_seat(self, name: str) -> Seat:
        seat = self.roster.among(name, self.living)
        if seat not in self.living:
            raise IllegalRuling(f"{seat.name} is out of the game. Still in: {listed(s.name for s in self.living)}.")
        return seat

    def location_of(self, seat: Seat) -> Location | None:
        return self.fortress.layout.get(seat) if self.fortress else None

    def location_fixed_by(self, fix: Fix) -> Location | None:
        return self.location_of(self.roster[fix.player]) if isinstance(fix, events.Eliminate) else None

    def fix_for(self, day: int, location: Location | None) -> Fix | None:
        """The event that fixes this ballot's outcome: the last of them, and the moderator's own before a pinned one."""
        fitting = [fix for fix in self.fixes if fix.day == day and self.location_fixed_by(fix) == location]
        return max(reversed(fitting), key=lambda fix: not fix.automatic, default=None)

    def outcome_of(self, day: int, location: str | None = None) -> News | None:
        return next((n for n in self.news if n.kind in OUTCOMES and n.day == day and n.location == location), None)

    def doubts_about(self, ballot: Ballot | None, choice: Seat | None = None) -> list[Flag]:
        """The open flags of this day that bear on a ballot, and the guesses among the votes for `choice` (or all)."""
        others = {seat for other in self.ballots if other is not ballot for seat in other.voters}
        flags = self.flags + self.flags_at_deadline
        doubts = [flag for flag in flags if flag.day == self.day and flag.seat not in others]
        return doubts + (self.guesses(ballot, choice) if ballot else [])

    def guesses(self, ballot: Ballot, choice: Seat | None = None) -> list[Flag]:
        """The guessed votes that stand, in the shape of flags so that the same rulings apply to them."""
        return [
            Flag(
                Place(cast.post.number, cast.post),
                "guess",
                cast.voter.name,
                cast.voter,
                f"counted for {cast.target.name} by a guess",
                cast.guess,
                ballot.day,
                counted=True,
                candidates=(cast.target,),
            )
            for cast in ballot.casts.values()
            if cast.guess and choice in (None, cast.target)
        ]
