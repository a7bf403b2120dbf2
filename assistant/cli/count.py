import click

from assistant.cli.common import copy_option, takes_game
from assistant.cli.reports import print_draft, warn_of_doubts
from assistant.game import counts
from assistant.game.game import Game
from assistant.game.places import find_post


@click.command()
@takes_game
@click.option("--at", metavar="N", help="The count as of this post (a number or a link).")
@copy_option
def count(game: Game, at: str | None, copy: bool) -> None:
    """Print the count to paste now.

    \b
    Example:
      mafiamod count game.toml --copy
    """
    number = None if at is None else int(at) if at.isdecimal() and len(at) < 10 else find_post(game, at).number
    print_draft(counts.count(game, number), copy)
    warn_of_doubts(game)
