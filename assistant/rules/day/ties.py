"""Who goes when a day runs out, by the most votes and by the game's rule for a tie."""

from assistant.model.schema.house_rules import Rules
from assistant.model.seat import NO_ELIMINATION, Seat
from assistant.rules.ballot import Ballot


def is_plurality(rules: Rules) -> bool:
    return rules.at_deadline == "plurality" or not rules.hammer


def choices_at_deadline(rules: Rules, ballot: Ballot, *, truly: bool = True) -> list[Seat]:
    """More than one is a tie that waits for the moderator, or for the lot. `truly` is as in `Ballot`."""
    leaders = ballot.leaders(truly=truly) if is_plurality(rules) else []
    if not leaders or (len(leaders) > 1 and rules.ties == "no elimination"):
        return [NO_ELIMINATION]
    if len(leaders) > 1 and rules.ties in ("first", "last"):
        pick = min if rules.ties == "first" else max
        return [pick(leaders, key=lambda leader: ballot.reached_at(leader, truly=truly))]
    return leaders
