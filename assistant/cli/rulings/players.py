"""Rulings on one player."""

import click

from assistant.cli.common import game_command, post_option, post_or_now
from assistant.cli.giving import give, ruling_command
from assistant.cli.printing import command_line, unquoted
from assistant.cli.terminal import show
from assistant.game.game import Game
from assistant.game.references import find_player
from assistant.game.rulings import build, seats
from assistant.model.errors import InputError
from assistant.model.post import Post
from assistant.model.schema.events import Ruling


@game_command
@click.argument("player")
@click.argument("by", required=False)
@click.option("--stay", is_flag=True, help="They keep the seat after all, and their last prod needs no answer.")
@post_option
def replace(game: Game, player: str, by: str | None, stay: bool, post: str | None) -> None:
    """Give PLAYER's seat to BY; no BY: seek a replacement.

    If a vote of the newcomer's is flagged because they had no seat yet, it holds from that post.

    $ mafiamod replace game.toml Pike "Ember Rook"
    """
    if (by and stay) or (post and by is None):
        raise InputError("Give a newcomer's name, perhaps with --post; or --stay; or neither, to seek a replacement.")
    if by is None:
        give(game, (seats.let_stay if stay else seats.seek_replacement)(game, find_player(game, player)))
        return
    after = give(game, build.replace_player(game, player, unquoted(by), post_or_now(game, post)))
    if (seat := after.state.roster[by]).role:
        show(f"Their role message: {command_line(after, 'messages', seat.name)}")


@ruling_command
@click.argument("player", nargs=-1, required=True)
def kill(game: Game, player: tuple[str, ...], post: Post | None) -> Ruling:
    """Enter a death: a night kill, or a modkill by day.

    $ mafiamod kill game.toml Marigold
    """
    return build.kill(game, " ".join(player), post)


@ruling_command
@click.argument("player", nargs=-1, required=True)
def revive(game: Game, player: tuple[str, ...], post: Post | None) -> Ruling:
    """Bring a dead player back into the game.

    $ mafiamod revive game.toml Marigold
    """
    return build.revive(game, " ".join(player), post)


@ruling_command
@click.argument("player")
@click.argument("nickname")
@click.option("--account", is_flag=True, help="It is another account that posts for the seat, as in a hydra.")
def alias(game: Game, player: str, nickname: str, account: bool, post: Post | None) -> Ruling:
    """Let NICKNAME mean PLAYER in votes.

    $ mafiamod alias game.toml Marigold "the gardener"
    """
    return (build.add_account if account else build.add_alias)(game, player, nickname, post)


@ruling_command
@click.argument("players", metavar="PLAYER...", nargs=-1, required=True)
def ready(game: Game, players: tuple[str, ...]) -> Ruling:
    """Note who has confirmed their role in private.

    $ mafiamod ready game.toml Marigold Pike
    """
    return [event for player in players for event in build.ready(game, player)]


@ruling_command
@click.argument("players", metavar="PLAYER...", nargs=-1, required=True)
def reveal(game: Game, players: tuple[str, ...]) -> Ruling:
    """Let the tally show a dead player's role that no post shows.

    $ mafiamod reveal game.toml Marigold
    """
    return [event for player in players for event in build.reveal(game, player)]


@ruling_command
@click.argument("player", nargs=-1, required=True)
def settled(game: Game, player: tuple[str, ...]) -> Ruling:
    """Say that all which a home-made role's death sets off is entered.

    $ mafiamod settled game.toml Marigold
    """
    return build.settled(game, " ".join(player))
