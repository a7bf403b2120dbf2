from pathlib import Path

import click

from assistant.cli.common import publishing_command
from assistant.cli.terminal import show
from assistant.game.game import Game


@publishing_command
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, readable=False))
def publish(game: Game, folder: Path) -> None:
    """Write the players' tally as a static site.

    It holds only what the thread knows. Upload the whole folder to any host that serves files; a folder that holds
    a game file or a store is refused.

    $ mafiamod publish game.toml site
    """
    from assistant.web import publish as site

    changed = site.publish(game, folder)
    show(f"{'Wrote' if changed else 'Already up to date:'} {folder / 'index.html'}")
