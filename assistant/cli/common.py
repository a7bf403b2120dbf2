"""The arguments that commands share, and opening the game that they name."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assistant.cli.printing import command_line
from assistant.cli.terminal import progress, say
from assistant.game.drafts.draft import Draft
from assistant.game.game import Game
from assistant.game.loading.source import open_rereading
from assistant.game.manage.losses import losses
from assistant.game.references import find_post
from assistant.gamefile.checks import cautions
from assistant.model.errors import InputError
from assistant.model.plumbing.clock import Clock
from assistant.model.post import Post

if TYPE_CHECKING:
    from assistant.game.loading.live import Reread

Handler = Callable[..., None]

offline_option = click.option("--offline", is_flag=True, help="Use the stored posts, and ask the forum nothing.")
copy_option = click.option("--copy", is_flag=True, help="Also copy it to the clipboard.")
post_option = click.option("--post", metavar="POST", help="From this post on (a number or a link), instead of now.")
override_option = click.option("--override", is_flag=True, help="Change it although it is over or has been posted.")
flavour_option = click.option("--flavour", default="", metavar="TEXT", help="Story text to put under the heading.")
GAME = click.Path(path_type=Path, readable=False)


def opened(path: Path, offline: bool = False, reread: "Reread" = "usual") -> Game:
    with progress() as update:
        game = open_rereading(path, reread, offline=offline, clock=Clock(), progress=update)
    for warning in (*game.thread.warnings, *(f"{path}: {words}" for words in cautions(game.file))):
        say(warning)
    for warning in losses(path, game.file).warnings(functools.partial(command_line, game, "restore")):
        say(warning)
    return game


def game_command(handler: Handler, reread: "Reread" = "usual") -> click.Command:
    """A command with the GAME argument and `--offline`, which is called with the opened game."""

    @functools.wraps(handler)
    def with_game(game: Path, offline: bool, **arguments: Any) -> None:
        handler(opened(game, offline, reread), **arguments)

    return click.command()(click.argument("game", type=GAME)(offline_option(with_game)))


def publishing_command(handler: Handler) -> click.Command:
    """A `game_command` that first rereads the posts whose words the tally quotes."""
    return game_command(handler, "quoted")


def pick(drafts: list[Draft], number: int) -> Draft:
    if not 1 <= number <= len(drafts):
        titles = "".join(f"\n  {place}. {draft.title}" for place, draft in enumerate(drafts, 1))
        raise InputError(f"There is no draft {number}. {'Choose from:' if drafts else 'None is due.'}{titles}")
    return drafts[number - 1]


def post_or_now(game: Game, typed: str | None) -> Post | None:
    return None if typed is None else find_post(game, typed)
