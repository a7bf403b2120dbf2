import sys
from pathlib import Path

import click

from assistant.cli.common import GAME, offline_option, opened
from assistant.cli.terminal import say, show
from assistant.forums import dump_post
from assistant.game.reports.export import GAME_FILE, for_players, write_export
from assistant.model.errors import InputError
from assistant.model.text import counted


@click.command()
@click.argument("path", metavar="GAME", type=GAME)
@offline_option
@click.option("--for-players", "folder", type=GAME, metavar="DIR", help="Write a copy with no secrets to this folder.")
def export(path: Path, offline: bool, folder: Path | None) -> None:
    """Print the record, or copy the game for its players.

    The record is a posts file with every version of every post, deleted ones too. With --for-players, you get a game
    file and its posts with which anyone can check your counts, and which hold only what has been posted. For
    that the whole thread is read again first, so that no words are handed on that have been removed from it.

    $ mafiamod export game.toml > record.jsonl
    $ mafiamod export game.toml --for-players shared
    """
    game = opened(path, offline, "usual" if folder is None else "all")
    if not game.thread.posts:
        raise InputError(f"{game.path}: The game has no thread yet, so there is nothing to export.")
    if folder is None:
        sys.stdout.writelines(f"{dump_post(post)}\n" for post in game.thread.posts)
        return
    public = for_players(game)
    write_export(public, folder)
    show(f"Wrote {counted(len(public.posts), 'post')} and {folder / GAME_FILE}, on which `mafiamod count` works.")
    if game.thread.read_at is None:
        say("It holds the posts as they were saved. If any has been edited or deleted since, save the thread again.")
    if public.cut_at is not None:
        say(f"It stops at post {public.cut_at}, since the dawn or the death after that has not been posted.")
