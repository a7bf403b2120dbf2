from pathlib import Path

import click

from assistant.cli.common import GAME, override_option
from assistant.cli.start.lists import show_cast
from assistant.game.manage.casting import keys_of_role
from assistant.game.manage.recasting import change_seats
from assistant.game.reports.cast import cast_of
from assistant.gamefile.checks import no_such_player
from assistant.gamefile.load import load
from assistant.model.errors import InputError
from assistant.rules.roster import Roster


@click.command()
@click.argument("game", type=GAME)
@click.argument("player", required=False)
@click.option("--role", help="Their true role.")
@click.option("--side", help="Their side, where the role does not say.")
@click.option("--does", metavar="TEXT", help="Your own rules for the role, for its role message.")
@click.option("--told", metavar="ROLE", help="The role that they are told.")
@click.option("--flip", metavar="ROLE", help="What their death shows.")
@click.option("--reading", type=int, metavar="N", help="Settle a role that is in doubt by that reading.")
@override_option
def cast(game: Path, player: str | None, reading: int | None, override: bool, **keys: str | None) -> None:
    """Check the cast, or correct one player's seat.

    An empty value, as in --told "", goes back to the default.

    $ mafiamod cast game.toml
    $ mafiamod cast game.toml Marigold --told "Vanilla Townie" --flip "Town Miller"
    """
    file = load(game)
    changes = {key: value for key, value in keys.items() if value is not None}
    if player is None:
        if changes or reading is not None:
            raise InputError("Name the player whose seat is to change, after the game.")
        show_cast(game, cast_of(file))
        return
    roster = Roster(file)
    seat = roster.named(player)
    if seat is None:
        raise InputError(no_such_player(player, roster))
    place = roster.seats.index(seat)
    if "role" in changes:
        changes = {**keys_of_role(changes["role"]), **{key: value for key, value in changes.items() if key != "role"}}
    if reading is not None:
        readings = [each for doubt in cast_of(file)[place].doubts for each in doubt.readings]
        if "role" in changes or not 1 <= reading <= len(readings):
            raise InputError(f"Give either --role, or one of the readings that `mafiamod cast` numbers for {player}.")
        changes = {**keys_of_role(readings[reading - 1].role), **changes}
    if changes:
        file = change_seats(game, {place: changes}, override=override)
    show_cast(game, [cast_of(file)[place]])
