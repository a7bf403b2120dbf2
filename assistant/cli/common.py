"""The arguments that commands share, and opening the game that they name."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from assistant.cli.terminal import progress, say
from assistant.game.game import Game
from assistant.game.source import open_game

Handler = Callable[..., None]

offline_option = click.option("--offline", is_flag=True, help="Use the stored posts, and ask the forum nothing.")
copy_option = click.option("--copy", is_flag=True, help="Also copy it to the clipboard.")
post_option = click.option("--post", metavar="POST", help="From this post on (a number or a link), instead of now.")
override_option = click.option("--override", is_flag=True, help="Change it although it has been posted.")
GAME = click.Path(path_type=Path, readable=False)


def opened(path: Path, offline: bool = False) -> Game:
    with progress() as update:
        game = open_game(path, offline=offline, progress=update)
    for warning in game.thread.warnings:
        say(warning)
    return game


def takes_game(handler: Handler) -> Handler:
    """Give a command the GAME argument and `--offline`, and call it with the opened game."""

    @functools.wraps(handler)
    def with_game(game: Path, offline: bool, **arguments: Any) -> None:
        handler(opened(game, offline), **arguments)

    return click.argument("game", type=GAME)(offline_option(with_game))
