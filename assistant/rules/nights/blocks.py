"""Steps 1 and 2 of a night: which actions are blocked, which fail, and where the others arrive."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from assistant.model.results import Decision
from assistant.model.roles import Effect, Modifier
from assistant.model.seat import Seat
from assistant.rules.nights.actions import Attempt
from assistant.rules.nights.resolution import Fate, Hindrance, Question, Status
from assistant.rules.nights.scene import Scene

_MEDDLING = Effect.BLOCK | Effect.STOP | Effect.REDIRECT | Effect.SWAP
_WHATEVER_THE_TARGET = (Hindrance.COMMUTING, Hindrance.MODERATOR, Hindrance.BLOCK, Hindrance.LAZY)
_SWAP, _STOP, _ALIEN = Effect.SWAP, Effect.STOP | Effect.SHELTER, Effect.BLOCK | Effect.STOP | Effect.SHELTER
_BLOCK, _JAIL = Effect.BLOCK, Effect.BLOCK | Effect.SHELTER

Threats = dict[Attempt, set[Attempt]]
"""For each unresolved action, the unresolved ones that could change it."""


def settle(scene: Scene) -> tuple[list[Fate], list[Question]]:
    """Every action's fate, and the loops that are the moderator's to decide."""
    tangle = _Tangle(scene)
    tangle.apply([action for action in scene.actions if action.does(Effect.COMMUTE)])
    unresolved = [action for action in scene.actions if action.does(_MEDDLING)]
    questions: list[Question] = []
    while unresolved := tangle.still_open(unresolved):
        threats = tangle.threats(unresolved)
        if not all(threats.values()):
            for free in _in_turn(threats):
                tangle.apply(free)
            continue
        for loop in _loops(threats):
            tangle.apply(_first_kind(loop, scene), broke_loop=True)
            if len(loop) > 2 and not any(scene.decided(action.actor, Decision.USUAL) for action in loop):
                questions.append(Question(tuple(loop)))
    tangle.apply([action for action in scene.actions if action.does(Effect.SHIELD)])
    tangle.apply([action for action in scene.actions if action not in tangle.fates])
    return [tangle.final(fate) for fate in tangle.fates.values()], questions


def _in_turn(threats: Threats) -> Iterator[list[Attempt]]:
    """The golden rule: those that nothing could change, then those that only they could, until only loops are left."""
    place = {action: index for index, action in enumerate(threats)}
    sorter = TopologicalSorter(threats)
    with suppress(CycleError):
        sorter.prepare()
    while free := sorter.get_ready():
        yield sorted(free, key=place.__getitem__)
        sorter.done(*free)


def _loops(threats: Threats) -> Iterator[list[Attempt]]:
    """The circles of actions that nothing from outside could change."""
    upstream = {action: _upstream(action, threats) for action in threats}
    place = {action: index for index, action in enumerate(threats)}
    taken: set[Attempt] = set()
    for action, others in upstream.items():
        if action not in taken and all(action in upstream[other] for other in others):
            taken |= others
            yield sorted(others, key=place.__getitem__)


def _upstream(action: Attempt, threats: Threats) -> set[Attempt]:
    found: set[Attempt] = set()
    edge = threats[action]
    while edge:
        found |= edge
        edge = {threat for each in edge for threat in threats[each]} - found
    return found


def _first_kind(loop: list[Attempt], scene: Scene) -> list[Attempt]:
    blockers = (_BLOCK, _JAIL) if scene.rules.roleblocker_beats_jailkeeper else (_JAIL, _BLOCK)
    for kind in (_SWAP, _STOP, _ALIEN, *blockers):
        if first := [action for action in loop if action.ability.effect == kind]:
            return first
    return loop


class _Tangle:
    """The actions that have been settled so far, and what they do to the rest."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.fates: dict[Attempt, Fate] = {}
        self.acting_on: defaultdict[Seat, list[Fate]] = defaultdict(list)
        """What has reached each player, or for a Commuter is their own."""
        self.turn: dict[Attempt, int] = {}

    def apply(self, actions: list[Attempt], *, broke_loop: bool = False) -> None:
        """They act together, so none of them changes another."""
        for fate in [self.judge(action) for action in actions]:
            self.turn[fate.action] = len(self.turn)
            self.fates[fate.action] = fate = fate._replace(broke_loop=broke_loop and not fate.hindrance)
            if not fate.hindrance and fate.action.does(_MEDDLING | Effect.COMMUTE | Effect.SHIELD):
                for seat in fate.targets or [fate.action.actor]:
                    self.acting_on[seat].append(fate)

    def final(self, fate: Fate) -> Fate:
        """An action that failed, and whose actor was blocked later, is blocked."""
        again = self.judge(fate.action) if fate.status is Status.FAILED else fate
        return again if again.status is Status.BLOCKED else fate

    def still_open(self, unresolved: list[Attempt]) -> list[Attempt]:
        """One that is blocked or has failed changes nothing, unless it may yet be sent elsewhere."""
        unresolved = self._open(unresolved)
        reach = self._reach(unresolved)
        lost = []
        for action in unresolved:
            fate = self.judge(action)
            if fate.hindrance in _WHATEVER_THE_TARGET or (fate.hindrance and reach[action] == set(fate.targets)):
                lost.append(action)
        self.apply(lost)
        return self.still_open(unresolved) if any(map(_moves, lost)) else self._open(unresolved)

    def _open(self, actions: list[Attempt]) -> list[Attempt]:
        return [action for action in actions if action not in self.fates]

    def threats(self, unresolved: list[Attempt]) -> Threats:
        reach = self._reach(unresolved)
        on_actor: defaultdict[Seat, set[Attempt]] = defaultdict(set)
        at_target: defaultdict[Seat, set[Attempt]] = defaultdict(set)
        for action in unresolved:
            for seat in reach[action]:
                if action.does(Effect.BLOCK | Effect.REDIRECT):
                    on_actor[seat].add(action)
                if action.does(Effect.STOP | Effect.SWAP):
                    at_target[seat].add(action)
        return {
            action: on_actor[action.actor].union(*(at_target[seat] for seat in reach[action])) - {action}
            for action in unresolved
        }

    def _reach(self, unresolved: list[Attempt]) -> dict[Attempt, set[Seat]]:
        """Whom each may yet be aimed at, if the other unresolved ones move it."""
        reach = {action: set(self._aim(action)[0]) for action in unresolved}
        movers = list(filter(_moves, unresolved))
        while (wider := _widened(reach, movers)) != reach:
            reach = wider
        return reach

    def _done_to(self, seat: Seat, effect: Effect, action: Attempt) -> list[Fate]:
        fates = self.acting_on.get(seat, ())
        return [fate for fate in fates if fate.action.does(effect) and fate.action.touches(action)]

    def _aim(self, action: Attempt) -> tuple[tuple[Seat, ...], tuple[Attempt, ...]]:
        """Its targets as things stand, and what moved it there: redirections first, and then each swap in turn."""
        targets = action.targets[:1] if action.does(Effect.REDIRECT) else action.targets
        movers = [fate.action for fate in self._done_to(action.actor, Effect.REDIRECT, action)][-1:] if targets else []
        if movers:
            targets = (movers[0].targets[1], *targets[1:])
        turn = -1
        while swaps := self._swaps_after(turn, targets, action):
            swap = min(swaps, key=lambda fate: self.turn[fate.action])
            other = dict(zip(swap.targets, reversed(swap.targets), strict=True))
            targets = tuple(other.get(seat, seat) for seat in targets)
            movers.append(swap.action)
            turn = self.turn[swap.action]
        return tuple(dict.fromkeys(targets)), tuple(movers)

    def _swaps_after(self, turn: int, targets: tuple[Seat, ...], action: Attempt) -> list[Fate]:
        swaps = [fate for seat in targets for fate in self._done_to(seat, Effect.SWAP, action)]
        return [swap for swap in swaps if self.turn[swap.action] > turn]

    def judge(self, action: Attempt) -> Fate:
        """Its fate, if nothing more happened. A moved action is judged at the target where it ends up."""
        targets, movers = self._aim(action)
        hindrance, by = next(self._hindrances(action, targets), (None, []))
        return Fate(action, targets, hindrance, tuple(fate.action for fate in by), movers)

    def _hindrances(self, action: Attempt, targets: tuple[Seat, ...]) -> Iterator[tuple[Hindrance, list[Fate]]]:
        """Those that block come before those that make it fail."""
        scene, actor = self.scene, action.actor
        if action.ability.is_switch:
            return
        if scene.is_idle(action.ability):
            yield Hindrance.LAZY, []
        if scene.decided(actor, Decision.BLOCK):
            yield Hindrance.MODERATOR, []
        if action.does(Effect.COMMUTE):
            return
        if own := self._done_to(actor, Effect.COMMUTE, action):
            yield Hindrance.COMMUTING, own
        if not scene.is_strong(action) and (blocks := self._done_to(actor, Effect.BLOCK, action)):
            yield Hindrance.BLOCK, blocks
        allies = [scene.lineup.team_of(seat) == scene.lineup.team_of(actor) for seat in targets]
        if action.is_(Modifier.LOYAL) and not all(allies):
            yield Hindrance.LOYAL, []
        if action.is_(Modifier.DISLOYAL) and any(allies):
            yield Hindrance.DISLOYAL, []
        is_kill = action.does(Effect.KILL)
        if is_kill and not scene.is_strong(action) and (shields := self._done_to(actor, Effect.SHIELD, action)):
            yield Hindrance.SHIELD, shields
        for seat in targets:
            if commutes := self._done_to(seat, Effect.COMMUTE, action):
                yield Hindrance.TARGET_AWAY, commutes
            if not is_kill and scene.has(seat, Effect.ASCETIC):
                yield Hindrance.ASCETIC, []
            if not is_kill and (stops := self._done_to(seat, Effect.STOP, action)):
                yield Hindrance.STOP, stops


def _moves(action: Attempt) -> bool:
    return action.does(Effect.REDIRECT | Effect.SWAP)


def _widened(reach: dict[Attempt, set[Seat]], movers: list[Attempt]) -> dict[Attempt, set[Seat]]:
    """With the places to which one more redirection or swap could send each action."""
    movers_at: defaultdict[Seat, list[Attempt]] = defaultdict(list)
    for mover in movers:
        for seat in reach[mover]:
            movers_at[seat].append(mover)
    wider = {}
    for action, seats in reach.items():
        redirects = {mover for mover in movers_at[action.actor] if mover.does(Effect.REDIRECT)} - {action}
        swaps = {mover for seat in seats for mover in movers_at[seat] if mover.does(Effect.SWAP)} - {action}
        wider[action] = seats.union((mover.targets[1] for mover in redirects), *(reach[swap] for swap in swaps))
    return wider
