"""Steps 3 and 4 of a night: the kills on each player, and the other deaths that follow."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from assistant.model.results import Decision
from assistant.model.roles import Ability, Effect, Modifier
from assistant.model.seat import Seat
from assistant.rules.nights.actions import Attempt
from assistant.rules.nights.resolution import Attack, Cause, Defence, Fate, Hindrance, Peril, Status
from assistant.rules.nights.scene import Scene

_Save = tuple[Defence | None, Attempt | None]
_NO_SAVE: _Save = None, None
_PROTECTION = Effect.SHELTER | Effect.HEAL | Effect.GUARD


class Toll:
    def __init__(self, scene: Scene, fates: list[Fate]) -> None:
        self.scene = scene
        self.fates = fates
        self.attacks: list[Attack] = []
        self.perils: list[Peril] = []
        self.vests_used: Counter[tuple[Seat, Ability]] = Counter()
        self._reaching: defaultdict[Seat, list[Attempt]] = defaultdict(list)
        self._hiding: dict[Seat, Attempt] = {}
        self._used_up: set[Attempt] = set()
        """The Doctors and Bodyguards who have met their one kill."""
        self._place = {seat: place for place, seat in enumerate(scene.lineup.living)}
        for action, target in self._arrivals():
            self._reaching[target].append(action)
            if action.does(Effect.HIDE):
                self._hiding[action.actor] = action

    def _arrivals(self) -> Iterator[tuple[Attempt, Seat]]:
        return ((fate.action, seat) for fate in self.fates if fate.status is Status.REACHED for seat in fate.targets)

    def count_kills(self) -> None:
        """Step 3. A side's kill comes first, so that another cannot use up the only help that is not Personal."""
        kills = [(action, target) for action, target in self._arrivals() if action.does(Effect.KILL)]
        for kill, target in sorted(kills, key=lambda pair: not pair[0].is_side_kill):
            strong = self.scene.is_strong(kill)
            defence, by = _NO_SAVE if strong else self._defend(target, kill)
            if defence is None and self.scene.decided(target, Decision.SURVIVAL):
                defence = Defence.MODERATOR
            guards = [action for action in self._reaching[target] if action.does(_PROTECTION)]
            despite, macho = () if defence else tuple(guards), self.scene.has(target, Effect.MACHO)
            self.attacks.append(Attack(kill, target, strong, defence, by, despite, macho))
            if defence is None:
                self.perils.append(Peril(target, Cause.KILL, kill.actor))

    def _defend(self, seat: Seat, kill: Attempt) -> _Save:
        if self.scene.decided(seat, Decision.PROTECTION):
            return Defence.MODERATOR, None
        if seat in self._hiding and self._hiding[seat].touches(kill):
            return Defence.SAFE, self._hiding[seat]
        helpers = [action for action in self._helpers(seat) if action.touches(kill) and action not in self._used_up]
        if shelter := next((action for action in helpers if action.does(Effect.SHELTER)), None):
            return Defence.SAFE, shelter
        healers = [action for action in helpers if action.does(Effect.HEAL)]
        guards = [action for action in helpers if action.does(Effect.GUARD)]
        if healers:
            healer = max(healers, key=lambda action: action.is_(Modifier.PERSONAL))
            self._used_up.add(healer)
            return Defence.HEALED, healer
        if guards:
            guard = min(guards, key=lambda action: self._place[action.actor])
            self._used_up.add(guard)
            return Defence.GUARDED, guard
        return self._use_vest(seat)

    def _helpers(self, seat: Seat) -> list[Attempt]:
        return [] if self.scene.has(seat, Effect.MACHO) else self._reaching[seat]

    def _use_vest(self, seat: Seat) -> _Save:
        for vest in self.scene.passives(seat, Effect.BULLETPROOF):
            if vest.is_switch:  # Its shot went on switching it on.
                return Defence.BULLETPROOF, None
            left = self.scene.lineup[seat].shots_left(vest)
            if left is None or left > self.vests_used[seat, vest]:
                self.vests_used[seat, vest] += 1
                return Defence.BULLETPROOF, None
        return _NO_SAVE

    def add_other_deaths(self) -> None:
        """Step 4. These are not kills, so they set off no more."""
        for peril in list(self._other_perils()):
            self._add(peril)
        dead = [peril.seat for peril in self.perils if peril.defence is None]
        for traitor in self.scene.lineup.stranded_by(dead):
            self._add(Peril(traitor, Cause.TRAITOR))

    def _other_perils(self) -> Iterator[Peril]:
        scene, killed = self.scene, {peril.seat for peril in self.perils}
        for attack in self.attacks:
            if attack.defence is Defence.GUARDED and attack.by:
                yield Peril(attack.by.actor, Cause.BODYGUARD, attack.target)
        for fate in self.fates:
            if fate.hindrance is Hindrance.SHIELD:
                yield from (Peril(shield.actor, Cause.SHIELD, fate.action.actor) for shield in fate.by)
        for action, target in self._arrivals():
            if action.does(Effect.BIND) and action.actor in killed:
                yield Peril(target, Cause.BABYSITTER, action.actor)
            if action.does(Effect.HIDE) and target in killed:
                yield Peril(action.actor, Cause.HIDER, target)
            if action.is_(Modifier.WEAK) and scene.is_foe(target):
                yield Peril(action.actor, Cause.WEAK, target)
            if scene.has(target, Effect.RETALIATE) and action.actor is not target:
                yield Peril(action.actor, Cause.GUN_OWNER, target)
        for verdict in scene.verdicts:
            if verdict.decision is Decision.DEATH:
                yield Peril(verdict.seat, Cause.MODERATOR, verdict.by)

    def _add(self, peril: Peril) -> None:
        defence, by = self._spare(peril)
        self.perils.append(peril._replace(defence=defence, by=by))

    def _spare(self, peril: Peril) -> _Save:
        scene, seat = self.scene, peril.seat
        if scene.decided(seat, Decision.SURVIVAL):
            return Defence.MODERATOR, None
        if peril.cause in (Cause.MODERATOR, Cause.TRAITOR):
            return _NO_SAVE
        if scene.rules.protection_stops_other_deaths:
            if scene.decided(seat, Decision.PROTECTION):
                return Defence.MODERATOR, None
            for action in self._helpers(seat):
                own_babysitter = peril.cause is Cause.BABYSITTER and action.actor is peril.other
                if action.does(Effect.SHELTER | Effect.HEAL) and not own_babysitter:
                    return Defence.HEALED if action.does(Effect.HEAL) else Defence.SAFE, action
        return self._use_vest(seat) if peril.cause is Cause.BODYGUARD else _NO_SAVE
