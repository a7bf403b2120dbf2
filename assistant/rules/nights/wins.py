"""Whether a game is over."""

from assistant.model.results import Ending
from assistant.model.roles import TOWN, Effect, Side
from assistant.rules.nights.lineup import Kit, Lineup


def ending_of(lineup: Lineup) -> Ending | None:
    """None while play goes on, as it does while anyone of a game's own side lives: the rules do not know its aim."""
    if not lineup.living:
        winner = lineup.rules.when_nobody_lives
        return Ending(None if winner == "draw" else Side(winner))
    others = [seat for seat, kit in lineup.living.items() if kit.role.side != TOWN]
    if not others:
        return Ending(TOWN)
    side = lineup[others[0]].role.side
    if side is None or not side.is_usual or len({lineup.team_of(seat) for seat in others}) > 1:
        return None
    townies = [kit for kit in lineup.living.values() if kit.role.side == TOWN]
    if len(others) > len(townies):
        return Ending(side)
    if len(others) == len(townies) and not any(map(_could_kill, townies)):
        return Ending(side)
    return None


def _could_kill(kit: Kit) -> bool:
    armed = [ability for ability in kit.abilities if ability.part.effect & (Effect.KILL | Effect.RETALIATE)]
    return any(kit.shots_left(ability) != 0 for ability in armed)
