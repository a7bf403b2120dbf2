import json
import sys
from pathlib import Path

import click

from assistant.cli.common import offline_option, opened
from assistant.cli.terminal import show
from assistant.render.entries import describe


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line, for programs.")
@offline_option
def log(games: tuple[str, ...], as_json: bool, offline: bool) -> None:
    """Print all that happened. It holds secrets.

    $ mafiamod log game.toml
    """
    for path in games:
        entries = opened(Path(path), offline).state.log
        if as_json:
            sys.stdout.write("".join(json.dumps({"game": path, **entry.as_dict()}) + "\n" for entry in entries))
            continue
        if len(games) > 1:
            show(f"{path}:")
        for entry in entries:
            show(f"#{entry.post} {describe(entry)}")
