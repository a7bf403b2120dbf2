"""A game's private topics, and who belongs in each."""

from typing import NamedTuple

from assistant.model.roles import MAFIA
from assistant.model.schema.gamefile import GameFile, PrivateTopic
from assistant.model.seat import Seat
from assistant.model.text import listed
from assistant.reading.roles.reader import side_called
from assistant.rules.roster import Roster


class SeatedTopic(NamedTuple):
    url: str
    """As typed. It is a secret."""
    name: str
    """For the moderator. It may name every member."""
    members: list[Seat]
    table: PrivateTopic


def private_topics(file: GameFile, roster: Roster) -> list[SeatedTopic]:
    """With `mafia_thread` first, unless a table of a side has the same link."""
    tables = list(file.private_topics)
    if file.mafia_thread and not any(table.url == file.mafia_thread and table.side for table in tables):
        tables.insert(0, PrivateTopic(url=file.mafia_thread, side=_side_with_the_thread(roster)))
    return [SeatedTopic(table.url, _name(table), members_of(table, roster), table) for table in tables]


def _side_with_the_thread(roster: Roster) -> str:
    """A game has one `mafia_thread`, which two groups must not share."""
    groups = {seat.side for seat in roster.seats if seat.side and seat.side.is_group}
    return groups.pop() if len(groups) == 1 else MAFIA


def _name(table: PrivateTopic) -> str:
    owners = [*([f"the {table.side.lower()}"] if table.side else []), *table.players]
    return table.name or (f"The topic of {listed(owners)}" if owners else "A private topic")


def members_of(table: PrivateTopic, roster: Roster) -> list[Seat]:
    named = {roster.named(name) for name in table.players}
    side = side_called(table.side) if table.side else None
    of_the_side = {seat for seat, role in roster.roles.items() if side and role.side == side and not role.traitor}
    return [seat for seat in roster.seats if seat in named | of_the_side]
