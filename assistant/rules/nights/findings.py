"""Step 5 of a night: what investigations find, and what else players are told."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from assistant.model.parts import PARTS
from assistant.model.results import Decision, Notice, Result, Tidings
from assistant.model.roles import TOWN, Ability, Effect, Modifier, Role
from assistant.model.schema.house_rules import Rules
from assistant.model.seat import Seat
from assistant.rules.nights.actions import Attempt
from assistant.rules.nights.lineup import Kit, Lineup
from assistant.rules.nights.resolution import Fate, Status
from assistant.rules.nights.scene import Scene

_SPOTLESS = Kit(Role("", TOWN), ())
"""What an Investigation Immune player seems to be."""


def sought_by(cop: Ability, rules: Rules) -> str | None:
    """The one kind of side that a house rule limits a Cop to."""
    if cop.called == "Seer" and rules.seer_finds_only_werewolves:
        return "werewolf"
    return "mafia" if rules.cop_finds_only_mafia else None


class Investigations:
    def __init__(self, scene: Scene, fates: list[Fate], done: Lineup, dead: set[Seat]) -> None:
        """`done` is the lineup with tonight's kills and invitations noted, and its dead still in it."""
        self.scene, self.fates, self.done, self.dead = scene, fates, done, dead
        self._made_by: defaultdict[Seat, list[Fate]] = defaultdict(list)
        self._aimed_at: defaultdict[Seat, list[Attempt]] = defaultdict(list)
        self._framed = {fate.targets[0] for fate in fates if fate.action.does(Effect.FRAME) and not fate.hindrance}
        for fate in fates:
            if fate.targets and fate.status is not Status.BLOCKED and not scene.is_unseen(fate.action):
                self._made_by[fate.action.actor].append(fate)
                for target in fate.targets:
                    self._aimed_at[target].append(fate.action)

    def results(self) -> list[Result]:
        given = {verdict.seat: verdict.text for verdict in self.scene.verdicts if verdict.decision is Decision.RESULT}
        results = [result for fate in self.fates if fate.action.actor not in given and (result := self._result(fate))]
        own = {
            f.action.actor: f.action for f in self.fates if not (f.action.is_side_kill or f.action.ability.is_switch)
        }
        for seat, words in given.items():
            results.append(replace(_blank(own[seat]) if seat in own else Result(seat, None, None), words=words))
        return sorted((result for result in results if result.seat not in self.dead), key=lambda r: r.seat.name)

    def _result(self, fate: Fate) -> Result | None:
        action = fate.action
        if not action.ability.part.says:
            return None
        if fate.status is not Status.REACHED:
            return replace(_blank(action), failed=True)
        if action.ability.by_hand or not fate.targets:
            return None
        return self._of_player(action, fate.targets[0]) or self._of_visits(action, fate.targets[0])

    def _of_player(self, action: Attempt, target: Seat) -> Result | None:
        blank, kit = _blank(action), self._seen(target)
        match action.ability.effect:
            case Effect.SEE_SIDE:
                return self._of_side(action, target)
            case Effect.SEE_VANILLA:
                return replace(blank, answer=kit.is_vanilla)
            case Effect.SEE_VANILLA_TOWN:
                return replace(blank, answer=kit.is_vanilla and kit.role.side == TOWN)
            case Effect.SEE_GUN:
                return replace(blank, answer=_has_gun(kit))
            case Effect.SEE_KILLER:
                return replace(blank, answer=kit.has_killed)
            case Effect.SEE_ROLE:
                return replace(blank, found=(self._title(target),))
            case Effect.SEE_TOPIC:
                return replace(blank, answer=bool(kit.topics))
            case Effect.SEE_TRAFFIC:
                others = (seat for topic in kit.topics for seat in self.done.members[topic] if seat is not target)
                return replace(blank, answer=_can_send(kit) or any(seat not in self.dead for seat in others))
        return None

    def _of_side(self, action: Attempt, target: Seat) -> Result:
        scene, sought = self.scene, sought_by(action.ability, self.done.rules)
        side = self.done[target].role.side or TOWN
        guilty = sought in side.split() if sought else side != TOWN
        guilty = scene.has(target, Effect.SEEM_GUILTY) or (guilty and not scene.has(target, Effect.SEEM_INNOCENT))
        answer = (guilty or target in self._framed) and not self._is_immune(target)
        if_guilty, if_not = (sought, f"not {sought}") if sought else ("not town", "town")
        return replace(_blank(action), answer=answer, found=(if_guilty if answer else if_not,))

    def _of_visits(self, action: Attempt, target: Seat) -> Result:
        blank, rules, immune = _blank(action), self.scene.rules, self._is_immune(target)
        made = [] if immune else [fate for fate in self._made_by[target] if action.touches(fate.action)]
        met = [other for other in self._aimed_at[target] if other.actor is not action.actor and action.touches(other)]
        in_sight = [other for other in met if not self._is_immune(other.actor)]
        watched = [] if immune and rules.immunity_blinds_watcher else in_sight
        match action.ability.effect:
            case Effect.SEE_TARGETS:
                return replace(blank, names=_names(seat for fate in made for seat in fate.targets))
            case Effect.SEE_VISITORS:
                return replace(blank, names=_names(other.actor for other in watched))
            case Effect.SEE_OUTING:
                return replace(blank, answer=bool(made))
            case Effect.SEE_MOTION:
                came = in_sight if rules.immunity_hides_motion_at_victim else met
                return replace(blank, answer=bool(made or came) and not immune)
            case Effect.SEE_KINDS_MADE:
                return replace(blank, found=_kinds(fate.action for fate in made))
            case Effect.SEE_KINDS_MET:
                return replace(blank, found=_kinds(watched))
        visitors = {other.actor for other in watched}
        return replace(blank, found=tuple(sorted(map(self._title, visitors))))

    def _is_immune(self, seat: Seat) -> bool:
        return self.scene.has(seat, Effect.IMMUNE)

    def _seen(self, seat: Seat) -> Kit:
        return _SPOTLESS if self._is_immune(seat) else self.done[seat]

    def _title(self, seat: Seat) -> str:
        role = self._seen(seat).role
        return self.scene.rules.vanilla_result if role.is_vanilla else role.title

    def notices(self) -> list[Notice]:
        """In an order that does not tell who sent them."""
        reached = [fate for fate in self.fates if fate.status is Status.REACHED]
        notices = [notice for fate in reached for seat in fate.targets for notice in self._told(fate.action, seat)]
        given = [verdict for verdict in self.scene.verdicts if verdict.decision is Decision.MESSAGE]
        notices += [Notice(verdict.seat, Tidings.MESSAGE, text=verdict.text) for verdict in given]
        heard = (notice for notice in notices if notice.seat not in self.dead)
        return sorted(heard, key=lambda notice: (notice.seat.name, notice.tidings, notice.name, notice.text))

    def _told(self, action: Attempt, target: Seat) -> Iterator[Notice]:
        name = action.actor.name
        if action.does(Effect.TELL_SIDE):
            yield Notice(target, Tidings.SIDE, name, self.done[action.actor].role.side or "")
        if action.does(Effect.GIVE_FRUIT):
            yield Notice(target, Tidings.FRUIT)
        if action.does(Effect.SEND_MESSAGE):
            yield Notice(target, Tidings.MESSAGE, text=action.message)
        if action.does(Effect.INVITE):
            yield Notice(target, Tidings.INVITATION, name)
        if action.is_(Modifier.LOUD):
            yield Notice(target, Tidings.VISIT, name)


def _blank(action: Attempt) -> Result:
    target = action.targets[0] if action.targets else None
    return Result(action.actor, action.ability, target, target.name if target else "")


def _can_send(kit: Kit) -> bool:
    """Whether the player is a Messenger with a message left."""
    return any(Effect.SEND_MESSAGE in ability.effect and kit.shots_left(ability) != 0 for ability in kit.abilities)


def _has_gun(kit: Kit) -> bool:
    is_doctor = any(ability.part is PARTS["Doctor"] for ability in kit.abilities)
    return (kit.role.in_group and not is_doctor) or any(a.part.gun for a in (*kit.abilities, *kit.waiting))


def _names(seats: Iterable[Seat]) -> tuple[str, ...]:
    """In alphabetical order, which gives nothing away."""
    return tuple(sorted((seat.name for seat in set(seats)), key=lambda name: (name.casefold(), name)))


def _kinds(actions: Iterable[Attempt]) -> tuple[str, ...]:
    return tuple(sorted({action.ability.part.kind for action in actions}))
