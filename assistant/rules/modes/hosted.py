"""Ordinary days, with the roles run by the assistant: their nights, their powers by day, and the wins."""

from assistant.model.errors import IllegalRuling
from assistant.model.results import Decision, Ending, Notice, Result, Tidings
from assistant.model.schema import events
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.rules.ballot import Ballot
from assistant.rules.day import phases
from assistant.rules.modes.ordinary import Ordinary
from assistant.rules.nights import choices
from assistant.rules.nights.actions import Attempt, Verdict
from assistant.rules.nights.played import PlayedNight, action_of
from assistant.rules.nights.resolution import Resolution
from assistant.rules.nights.resolve import resolve
from assistant.rules.nights.sheet import ability_called
from assistant.rules.nights.wins import ending_of
from assistant.rules.records import DayUse, News, Told
from assistant.rules.state import State


class Hosted(Ordinary):
    checks_roles = resolves_nights = True
    foreign_events = events.Swap | events.Confirm

    def open_ballots(self, state: State) -> list[Ballot]:
        _open_phase(state, state.day, by_day=True)
        ballots = super().open_ballots(state)
        _weigh_votes(state, ballots)
        return ballots

    def open_night(self, state: State) -> None:
        _open_phase(state, state.day, by_day=False)

    def apply(self, state: State, event: events.PostEvent) -> None:
        if isinstance(event, events.Use):
            _use(state, event)
        elif isinstance(event, events.Kill):
            seat = state.living_seat(event.player)
            _die(state, [seat], in_public=state.is_day or state.avenger is not None)
            _settle_vengeance(state)
        elif isinstance(event, events.Revive):
            super().apply(state, event)
            state.lineup = state.lineup.of(state.living)
            _weigh_votes(state, [ballot for ballot in state.ballots if not ballot.closed])
        else:
            super().apply(state, event)
        phases.check_win(state, self)

    def settle(self, state: State, news: News) -> None:
        if (seat := news.subject) and seat is not NO_ELIMINATION:
            phases.flip(state, seat)
            news.flips.append(seat)
            state.avenger = seat if choices.vengeance(state.lineup, seat) else None
            _follow(state, [seat], in_public=True)
        state.twilight = True
        phases.start_night(state, self)

    def end_night(self, state: State, day: int) -> None:
        if state.avenger:  # They have passed, by saying nothing until dawn.
            _settle_vengeance(state)
            if self.ending(state):
                return
        for number in range(state.day, day):
            if number > state.day:
                _open_phase(state, number, by_day=False)
            night = _play(state, number)
            if number or night.sheet.slots:
                state.nights[number] = night
                _carry_out(state, night.resolution, in_public=False)

    def ending(self, state: State) -> Ending | None:
        return ending_of(state.lineup) if state.roles_known and not state.avenger else None

    def finish(self, state: State) -> None:
        super().finish(state)
        if not state.is_day and not state.won:
            night = _play(state, state.day)
            state.tonight = night if state.day or night.sheet.slots else None


def _open_phase(state: State, number: int, *, by_day: bool) -> None:
    state.lineup = state.lineup.at(number, by_day=by_day)
    for seat, kit in state.lineup.living.items():
        if kit.woken:
            _tell(state, Notice(seat, Tidings.AWAKENING, abilities=kit.woken))


def _weigh_votes(state: State, ballots: list[Ballot]) -> None:
    for ballot in ballots:
        ballot.powers = {seat: state.lineup.vote_rule(seat) for seat in ballot.voters}
        ballot.shows_powers = state.rules.show_vote_powers


def _play(state: State, number: int) -> PlayedNight:
    night = state.play_night(number)
    for position, text in night.refusals:
        state.refuse(position, text, position in night.lapsed)
    if not state.roles_known:
        night.resolution.results.clear()
    return night


def _carry_out(state: State, resolution: Resolution, *, in_public: bool) -> None:
    state.lineup = state.lineup.after(resolution)
    for result in resolution.results:
        _tell(state, result)
    for notice in resolution.notices:
        _tell(state, notice)
    deaths = [seat for seat in resolution.deaths if seat in state.lineup.living]
    for seat in deaths:
        _flip(state, seat, in_public=in_public, worked_out=True)
    _bury(state, deaths)


def _tell(state: State, what: Result | Notice) -> None:
    if state.won or not state.roles_known:
        return
    state.told.append(Told(what, state.lineup.number, state.lineup.by_day, state.here))
    if isinstance(what, Notice):
        keys = {"name": what.name, "text": what.text, "abilities": [ability.name for ability in what.abilities]}
        state.record("told", player=what.seat.name, about=str(what.tidings), **{k: v for k, v in keys.items() if v})
        return
    found: dict[str, object] = {"ability": what.ability.part.name if what.ability else None, "failed": what.failed}
    if what.answer is not None:
        found["answer"] = what.answer
    if what.names is not None:
        found["names"] = list(what.names)
    state.record("result", player=what.seat.name, text=what.text, **found)


def _die(state: State, seats: list[Seat], *, in_public: bool) -> None:
    for seat in seats:
        _flip(state, seat, in_public=in_public)
    _follow(state, seats, in_public=in_public)


def _follow(state: State, dead: list[Seat], *, in_public: bool) -> None:
    """What follows from deaths that have flipped: a Traitor's own, and an Enabler's loss."""
    traitors = state.lineup.stranded_by(dead) if state.roles_known else []
    for traitor in traitors:
        _flip(state, traitor, in_public=in_public, ruled=False, worked_out=True)
    _bury(state, dead + traitors)


def _flip(state: State, seat: Seat, *, in_public: bool, ruled: bool = True, worked_out: bool = False) -> None:
    """A death at dusk is told at once, like one by day."""
    if state.ballot_of(seat) or not in_public:
        phases.kill(state, seat, worked_out=worked_out)
    else:
        phases.flip(state, seat)
        state.add_news(News("death", state.day, state.here, seat, flips=[seat], ruled=ruled, worked_out=worked_out))


def _bury(state: State, dead: list[Seat]) -> None:
    state.lineup = state.lineup.without(dead)
    _weigh_votes(state, [ballot for ballot in state.ballots if not ballot.closed])


def _settle_vengeance(state: State) -> None:
    """It belongs to the day, so a Backup of its victim wakes for this night."""
    if state.avenger:
        state.avenger = None
        _open_phase(state, state.day, by_day=False)


def _use(state: State, event: events.Use) -> None:
    """A Day part, or a Vengeful's shot: a night of one action, at once."""
    seat = state.roster.among(event.player, state.living)
    if seat is state.avenger and (ability := choices.vengeance(state.lineup, seat)):
        if not event.target:
            _settle_vengeance(state)
            return
        lineup = state.lineup.revived(seat)
    else:
        lineup, seat = state.lineup, state.living_seat(event.player)
        ability = ability_called(lineup, seat, event.action, targeted=bool(event.target))
        if not state.is_day:
            raise IllegalRuling(f"No day is open at post {state.here.number}. At night, enter an action instead.")
    action = action_of(lineup, state.roster, seat, ability, event)
    choices.check(lineup, action)
    resolution = resolve(lineup, [action], _verdicts(event, action))
    if resolution.questions:
        raise IllegalRuling(f"{ability.name} is by hand, so say what it did: give an effect, which may be nothing.")
    state.day_uses.append(DayUse(state.day, state.here, action, resolution))
    state.record("use", player=seat.name, ability=ability.name, targets=[target.name for target in action.targets])
    _carry_out(state, resolution, in_public=True)
    if state.avenger:  # For the shot they counted as living, and so as keeping a Traitor alive.
        _follow(state, [seat], in_public=True)
    _settle_vengeance(state)


def _verdicts(event: events.Use, action: Attempt) -> list[Verdict]:
    if event.effect is None:
        return []
    if event.effect in (Decision.RESULT, Decision.MESSAGE) and not event.text.strip():
        raise IllegalRuling(f"A {event.effect} needs its text: what the player is told.")
    return [Verdict(event.effect, action.befalls(event.effect), action.actor, event.text)]
