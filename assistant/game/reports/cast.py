"""The cast as a table, for the moderator to check and correct before anything is sent."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.game.reports.roles import Understood
from assistant.model.schema.gamefile import GameFile, Player
from assistant.model.schema.house_rules import Rules
from assistant.reading.roles.book import RoleBook
from assistant.reading.roles.cast_doubts import SeatDoubt, doubts_about_cast, doubts_about_roles
from assistant.reading.roles.disclosure import needs_own_rules
from assistant.render.secret import is_composed


@dataclass(frozen=True)
class CastRow:
    player: Player
    understood: Understood | None
    """None while the seat has no role."""
    side: str
    """Empty if the role names none, or if it is in doubt."""
    told: str
    flip: str
    lacks_rules_for: list[str]
    """The powers that its role message cannot state until the moderator has."""
    doubts: list[SeatDoubt]
    left_out: str = ""
    """The note that stood beside the player in a pasted list."""


def cast_of(file: GameFile) -> list[CastRow]:
    return cast_rows(file.players, RoleBook.of(file), file.rules, runs_roles=is_composed(file))


def cast_rows(
    players: Sequence[Player], book: RoleBook, rules: Rules, *, runs_roles: bool, is_whole_cast: bool = True
) -> list[CastRow]:
    """Who shares a side or a topic can be in doubt only in a whole cast."""
    find_doubts = doubts_about_cast if is_whole_cast else doubts_about_roles
    doubts = find_doubts(players, book, runs_roles=runs_roles)
    rows = []
    for place, player in enumerate(players):
        if not player.role:
            rows.append(CastRow(player, None, player.side or "", "", player.flip or "", [], []))
            continue
        true, told = book.meaning(player.role, player.side), book.as_told(player)
        own_doubts = [doubt for doubt in doubts if doubt.place == place]
        is_side_in_doubt = any("(side: " in reading.role for doubt in own_doubts for reading in doubt.readings)
        has_rules = player.does.strip() or told.flavour.strip() or not runs_roles
        row = CastRow(
            player=player,
            understood=Understood(true, player.role, rules),
            side="" if is_side_in_doubt else true.side or "",
            told=told.text,
            flip=book.flip(player, rules.flips).role or "",
            lacks_rules_for=[] if has_rules else needs_own_rules(told),
            doubts=own_doubts,
        )
        rows.append(row)
    return rows
