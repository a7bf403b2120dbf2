"""What stood between an investigation and the truth. Only the moderator's account of a night tells it."""

from collections import defaultdict
from collections.abc import Iterator

from assistant.model.roles import Effect
from assistant.model.seat import Seat
from assistant.rules.nights.resolution import Disguise, Fate, Status
from assistant.rules.nights.scene import Scene

_SEES_GOING = Effect.SEE_TARGETS | Effect.SEE_OUTING | Effect.SEE_KINDS_MADE | Effect.SEE_MOTION
_SEES_COMING = Effect.SEE_VISITORS | Effect.SEE_KINDS_MET | Effect.SEE_VISITORS_ROLES | Effect.SEE_MOTION


def disguises(scene: Scene, fates: list[Fate]) -> Iterator[Disguise]:
    visits = [fate for fate in fates if fate.targets and fate.status is not Status.BLOCKED]
    reached = [fate for fate in visits if fate.status is Status.REACHED]
    framed = {fate.targets[0] for fate in reached if fate.action.does(Effect.FRAME)}
    ninjas = {fate.action.actor for fate in visits if scene.is_unseen(fate.action)}
    unseen_at: defaultdict[Seat, list[tuple[Seat, Effect]]] = defaultdict(list)
    for fate in visits:
        if scene.is_unseen(fate.action) or scene.has(fate.action.actor, Effect.IMMUNE):
            how = Effect.UNSEEN if scene.is_unseen(fate.action) else Effect.IMMUNE
            for target in fate.targets:
                unseen_at[target].append((fate.action.actor, how))

    for fate in reached:
        action, target = fate.action, fate.targets[0]
        if not action.ability.part.says or action.ability.by_hand:
            continue
        if scene.has(target, Effect.IMMUNE):
            yield Disguise(action, target, Effect.IMMUNE)
        elif action.does(Effect.SEE_SIDE):
            seeming = [effect for effect in (Effect.SEEM_GUILTY, Effect.SEEM_INNOCENT) if scene.has(target, effect)]
            yield from (Disguise(action, target, e) for e in ([Effect.FRAME] if target in framed else seeming[:1]))
        elif action.does(_SEES_GOING) and target in ninjas:
            yield Disguise(action, target, Effect.UNSEEN)
        if action.does(_SEES_COMING):
            felt = action.does(Effect.SEE_MOTION) and not scene.rules.immunity_hides_motion_at_victim
            hidden = [(seat, how) for seat, how in unseen_at[target] if how is Effect.UNSEEN or not felt]
            yield from (Disguise(action, seat, how) for seat, how in hidden if seat is not action.actor)
