"""Which abilities a player may use now, and on whom. Each refusal says what would be legal."""

from itertools import islice

from assistant.model.errors import IllegalRuling
from assistant.model.parts import HOME_MADE, SIDE_KILL
from assistant.model.roles import MAFIA, TOWN, Ability, Effect, Modifier, Side
from assistant.model.seat import Seat
from assistant.model.text import listed
from assistant.rules.nights.actions import Attempt
from assistant.rules.nights.lineup import Lineup


def own_powers(lineup: Lineup, seat: Seat) -> list[Ability]:
    """The parts that a player can ever choose to use."""
    return [ability for ability in lineup[seat].abilities if ability.acts]


def vengeance(lineup: Lineup, seat: Seat) -> Ability | None:
    """What lets the player shoot, if they are eliminated today."""
    vengeful = (ability for ability in lineup[seat].abilities if Effect.AVENGE in ability.effect)
    return next((ability for ability in vengeful if ability.limits.allow(lineup.number)), None)


def powers_of(lineup: Lineup, seat: Seat) -> list[Ability]:
    """With the side's kill last."""
    return [ability for ability in (*own_powers(lineup, seat), lineup[seat].role.kill) if ability]


def usable(lineup: Lineup, seat: Seat) -> list[Ability]:
    return [ability for ability in powers_of(lineup, seat) if not why_not_now(lineup, seat, ability)]


def why_not_now(lineup: Lineup, seat: Seat, ability: Ability) -> str:
    """Empty if the ability may be used in this phase."""
    kit, phase = lineup[seat], "Day" if lineup.by_day else "Night"
    last, whose = kit.last_use.get(ability), f"{seat.name}'s {ability.name}"
    if ability.by_day != lineup.by_day and Effect.AVENGE not in ability.effect:
        return f"{whose} is used {'by day' if ability.by_day else 'at night'}."
    if kit.shots_left(ability) == 0:
        return f"{seat.name} ({kit.role.text}) has no shot left{_of(lineup, seat, ability)}."
    if not ability.limits.allow(lineup.number) or (lineup.number == 0 and not _on_night_zero(lineup, ability)):
        return f"{whose} cannot be used on {phase} {lineup.number}: the role is {kit.role.text}."
    if last and lineup.by_day and last.number == lineup.number:
        return f"{whose} has been used today."
    if last and Modifier.NON_CONSECUTIVE in ability.limits and last.number == lineup.number - 1:
        return f"{whose} was used on {phase} {last.number}, and cannot be used twice running."
    return ""


def _of(lineup: Lineup, seat: Seat, ability: Ability) -> str:
    return f" of {ability.name}" if len(lineup[seat].abilities) > 1 else ""


def _on_night_zero(lineup: Lineup, ability: Ability) -> bool:
    if 0 in ability.limits.nights:
        return True
    match lineup.rules.night_zero:
        case "free result":
            return ability.effect is Effect.SEE_SIDE
        case "no kills":
            return Effect.KILL not in ability.effect
    return lineup.rules.night_zero == "full"


def target_counts(ability: Ability) -> range:
    """How many targets it takes."""
    return range(3) if ability.part is HOME_MADE else range(ability.part.targets, ability.part.targets + 1)


def targets(lineup: Lineup, seat: Seat, ability: Ability) -> list[Seat]:
    """The legal choices for each of its targets."""
    if not ability.part.targets:
        return []
    return [other for other in lineup.living if not _why_not_target(lineup, seat, ability, other)]


def has_targets(lineup: Lineup, seat: Seat, ability: Ability) -> bool:
    """Whether it has as many legal targets as it needs."""
    legal = (other for other in lineup.living if not _why_not_target(lineup, seat, ability, other))
    needed = min(target_counts(ability))
    return len(list(islice(legal, needed))) == needed


def _why_not_target(lineup: Lineup, seat: Seat, ability: Ability, target: Seat) -> str:
    if target not in lineup.living:
        return f"{target.name} is dead"
    if target is seat:
        return "Nobody targets themselves"
    role, last = lineup[target].role, lineup[seat].last_use.get(ability)
    if ability.part is SIDE_KILL and role.in_group and role.side == killing_side(lineup, seat):
        return f"The {role.side} do not kill their own"
    is_repeat = last is not None and last.number == lineup.number - 1 and target in last.targets
    if Modifier.INDECISIVE in ability.limits and is_repeat:
        return f"An Indecisive player may not choose {target.name} twice running"
    is_free = lineup.number == 0 and lineup.rules.night_zero == "free result" and 0 not in ability.limits.nights
    if is_free and (role.side != TOWN or Effect.SEEM_GUILTY in lineup[target].effects):
        return "The free result is on a player who reads as town"
    return ""


def killing_side(lineup: Lineup, seat: Seat) -> Side:
    """A player whose role is not in the game file is taken for mafia when they kill."""
    return lineup[seat].role.side or MAFIA


def check(lineup: Lineup, action: Attempt) -> None:
    """Raise `IllegalRuling` unless the action is legal in itself."""
    seat, ability = action.actor, action.ability
    if why := why_not_now(lineup, seat, ability):
        raise IllegalRuling(why)
    if action.targets and ability.part.targets == 0:
        raise IllegalRuling(f"The {ability.name} takes no target. Leave it out.")
    faults = [_why_not_target(lineup, seat, ability, target) for target in action.targets]
    if len(action.targets) not in target_counts(ability):
        faults.append(f"That needs {'a target' if ability.part.targets == 1 else 'two targets'}")
    if len(set(action.targets)) < len(action.targets):
        faults.append("The two targets must differ")
    if why := next(filter(None, faults), ""):
        legal = listed((other.name for other in targets(lineup, seat, ability)), "or")
        raise IllegalRuling(f"{why}. {seat.name} can target {legal}.")
