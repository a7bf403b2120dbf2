"""Rulings on one player."""

import click

from assistant.cli.common import post_option, post_or_now, takes_game
from assistant.cli.printing import command_line, give
from assistant.cli.terminal import show
from assistant.game.game import Game
from assistant.game.references import at, find_player
from assistant.game.rulings import build
from assistant.model import events


@click.command()
@takes_game
@click.argument("player")
@click.argument("by")
@post_option
def replace(game: Game, player: str, by: str, post: str | None) -> None:
    """Give PLAYER's seat to the account BY.

    If a vote of the newcomer's is flagged because they had no seat yet, it holds from that post.

    \b
    Example:
      mafiamod replace game.toml Pike "Ember Rook"
    """
    after = give(game, build.replace_player(game, player, by, post_or_now(game, post)))
    if (seat := after.state.roster[by]).role:
        show(f"Their role message: {command_line(after, 'messages', seat.name)}")


@click.command()
@takes_game
@click.argument("player", nargs=-1, required=True)
@post_option
def kill(game: Game, player: tuple[str, ...], post: str | None) -> None:
    """Enter a death: a night kill, or a modkill by day.

    \b
    Example:
      mafiamod kill game.toml Marigold
    """
    name = find_player(game, " ".join(player)).name
    give(game, [events.Kill(**at(game, post_or_now(game, post)), player=name)])


@click.command()
@takes_game
@click.argument("player")
@click.argument("nickname")
@post_option
def alias(game: Game, player: str, nickname: str, post: str | None) -> None:
    """Let NICKNAME mean PLAYER in votes.

    \b
    Example:
      mafiamod alias game.toml Marigold "the gardener"
    """
    give(game, build.add_alias(game, player, nickname, post_or_now(game, post)))


@click.command()
@takes_game
@click.argument("players", metavar="PLAYER...", nargs=-1, required=True)
def ready(game: Game, players: tuple[str, ...]) -> None:
    """Note who has confirmed their role in private.

    \b
    Example:
      mafiamod ready game.toml Marigold Pike
    """
    give(game, [events.Ready(player=find_player(game, player).name) for player in players])
