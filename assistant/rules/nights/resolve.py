"""One night, as a pure function. The order of entry plays no part. What is done by day is a night of one action."""

from collections.abc import Iterable

from assistant.rules.nights.actions import Action, Verdict
from assistant.rules.nights.blocks import settle
from assistant.rules.nights.deaths import Toll
from assistant.rules.nights.findings import Findings
from assistant.rules.nights.lineup import Lineup
from assistant.rules.nights.resolution import Fate, Question, Resolution, Status
from assistant.rules.nights.scene import Scene


def resolve(lineup: Lineup, actions: Iterable[Action], verdicts: Iterable[Verdict] = ()) -> Resolution:
    """The actions must be legal: see `Sheet`."""
    scene = Scene(lineup, actions, verdicts)

    # 1 and 2: Commuters leave; blocks, stops and redirections resolve by the golden rule.
    fates, loops = settle(scene)

    # 3 and 4: the kills on each player are counted, and other deaths follow.
    toll = Toll(scene, fates)
    toll.count_kills()
    toll.add_other_deaths()
    night = Resolution(fates, toll.attacks, toll.perils, verdicts=scene.verdicts)
    night.spent = [*((action.actor, action.ability) for action in scene.sent), *toll.vests_used.elements()]

    # 5: investigations see every visit.
    findings = Findings(scene, fates, lineup.after(night), set(night.deaths))
    night.results = findings.results()
    night.notices = findings.notices()
    night.questions = loops + _by_hand(fates, scene.verdicts)
    return night


def _by_hand(fates: list[Fate], verdicts: list[Verdict]) -> list[Question]:
    """The by-hand actions that happened, and of which the moderator has said nothing."""
    settled = {verdict.by for verdict in verdicts}
    happened = [fate.action for fate in fates if fate.status is not Status.BLOCKED]
    return [Question((action,)) for action in happened if action.ability.by_hand and action.actor not in settled]
