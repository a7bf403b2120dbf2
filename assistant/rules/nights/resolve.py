"""One night, as a pure function. The order of entry plays no part. What is done by day is a night of one action."""

from collections.abc import Iterable
from dataclasses import replace

from assistant.model.roles import Modifier
from assistant.model.seat import Seat
from assistant.rules.nights.actions import Attempt, Verdict
from assistant.rules.nights.blocks import settle
from assistant.rules.nights.deaths import Toll
from assistant.rules.nights.disguises import disguises
from assistant.rules.nights.findings import Investigations
from assistant.rules.nights.lineup import Lineup
from assistant.rules.nights.resolution import Fate, Question, Resolution, Status
from assistant.rules.nights.scene import Scene


def resolve(lineup: Lineup, actions: Iterable[Attempt], verdicts: Iterable[Verdict] = ()) -> Resolution:
    """The actions must be legal: see `Sheet`."""
    actions, verdicts = _with_combined_parts(lineup, actions), list(verdicts)
    thwarted = _thwarted(lineup, actions, verdicts)
    scene = Scene(lineup, actions, (verdict for verdict in verdicts if verdict.by not in thwarted))

    # 1 and 2: Commuters leave; blocks, stops and redirections resolve by the golden rule.
    fates, loops = settle(scene)

    # 3 and 4: the kills on each player are counted, and other deaths follow.
    toll = Toll(scene, fates)
    toll.count_kills()
    toll.add_other_deaths()
    night = Resolution(fates, toll.attacks, toll.perils, verdicts=scene.verdicts)
    night.lapsed = [verdict for verdict in verdicts if verdict.by in thwarted]
    night.spent = [*((action.actor, action.ability) for action in scene.sent), *toll.vests_used.elements()]

    # 5: investigations see every visit.
    findings = Investigations(scene, fates, lineup.after(night), set(night.deaths))
    night.results = findings.results()
    night.notices = findings.notices()
    night.disguises = list(disguises(scene, fates))
    night.questions = loops + _by_hand(fates, scene.verdicts)
    return night


def _with_combined_parts(lineup: Lineup, actions: Iterable[Attempt]) -> list[Attempt]:
    """Whichever part of a Combined role was entered, its target gets them all."""
    whole = list(actions)
    for action in [action for action in whole if action.is_(Modifier.COMBINED)]:
        entered = [each.ability for each in whole if each.actor is action.actor]
        others = [each for each in lineup[action.actor].abilities if Modifier.COMBINED in each.limits]
        whole += [replace(action, ability=ability) for ability in others if ability not in entered]
    return whole


def _thwarted(lineup: Lineup, actions: list[Attempt], verdicts: list[Verdict]) -> set[Seat]:
    """Those whose by-hand action is blocked, so that what the moderator said of it lapses.

    Such an action may itself block. So one counts as thwarted only if it is blocked even without the word on all that
    might be: two that block each other both act.
    """
    spoken = {
        (a.actor, a.ability.name) for a in actions if a.ability.by_hand and any(v.by is a.actor for v in verdicts)
    }

    def blocked_without(silenced: set[Seat]) -> set[Seat]:
        fates, _ = settle(Scene(lineup, actions, (verdict for verdict in verdicts if verdict.by not in silenced)))
        acted = [f.action for f in fates if f.status is not Status.BLOCKED]
        working = {(action.actor, action.ability.name) for action in acted} & spoken
        return {seat for seat, _ in spoken} - {seat for seat, _ in working}

    surely: set[Seat] = set()
    while spoken and (more := blocked_without(blocked_without(surely)) - surely):
        surely |= more
    return surely


def _by_hand(fates: list[Fate], verdicts: list[Verdict]) -> list[Question]:
    """The by-hand actions that happened, and of which the moderator has said nothing."""
    settled = {verdict.by for verdict in verdicts}
    happened = [fate.action for fate in fates if fate.status is not Status.BLOCKED]
    return [Question((action,)) for action in happened if action.ability.by_hand and action.actor not in settled]
