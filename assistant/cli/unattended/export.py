import sys
from pathlib import Path

import click

from assistant.cli.common import GAME, game_command
from assistant.cli.terminal import say, show
from assistant.forums import dump_post
from assistant.game.game import Game
from assistant.game.reports.export import GAME_FILE, for_players, write_export
from assistant.model.errors import InputError
from assistant.model.text import counted, listed


@game_command
@click.option("--for-players", "folder", type=GAME, metavar="DIR", help="Write a copy with no secrets to this folder.")
def export(game: Game, folder: Path | None) -> None:
    """Print the record, or copy the game for its players.

    The record is a posts file with every version of every post, deleted ones too. With --for-players, you get a game
    file and its posts with which anyone can check your counts, and which hold only what has been posted.

    $ mafiamod export game.toml > record.jsonl
    $ mafiamod export game.toml --for-players shared
    """
    if not game.thread.posts:
        raise InputError(f"{game.path}: The game has no thread yet, so there is nothing to export.")
    if folder is None:
        sys.stdout.writelines(f"{dump_post(post)}\n" for post in game.thread.posts)
        return
    public = for_players(game)
    write_export(public, folder)
    show(f"Wrote {counted(len(public.posts), 'post')} and {folder / GAME_FILE}, on which `mafiamod count` works.")
    if public.cut_at is not None:
        say(f"It stops at post {public.cut_at}, since the dawn or the death after that has not been posted.")
    if public.to_check:
        numbers = listed(map(str, public.to_check))
        say(f"It holds text that was edited out or deleted, at post {numbers}. Check that before you hand it on.")
