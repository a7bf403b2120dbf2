from pathlib import Path

import click

from assistant.cli.common import GAME
from assistant.cli.terminal import open_in_browser, say, show, wait_for_ctrl_c
from assistant.gamefile.load import read_bytes

PORT = click.IntRange(0, 65535)


@click.command()
@click.argument("games", metavar="[GAME]...", nargs=-1, type=GAME)
@click.option("--port", type=PORT, metavar="N", help="The desk's port (8470, or a free one).")
@click.option("--tally-port", type=PORT, metavar="N", help="The tally's port (8471, or a free one).")
@click.option(
    "--tally-host", default="127.0.0.1", metavar="ADDRESS", help="0.0.0.0 opens the tally, and only that, to others."
)
@click.option("--no-browser", is_flag=True, help="Only print the links.")
def serve(games: tuple[Path, ...], port: int | None, tally_port: int | None, tally_host: str, no_browser: bool) -> None:
    """Open the moderator's desk in a browser.

    It also watches the games and serves the players' tally. With no GAME it opens those that were made on the desk,
    or starts by making one. Stop it with Ctrl+C.

    \b
    Example:
      mafiamod serve
      mafiamod serve game.toml --tally-host 0.0.0.0
    """
    from assistant.watch.watcher import Watcher
    from assistant.web.server import serving
    from assistant.web.shelf import default_folder

    for path in games:
        read_bytes(path)  # A path that leads nowhere is a slip. A file with a mistake is explained on the desk.
    paths = list(games) or sorted(default_folder().glob("*.toml"))
    # The news is on the desk, behind its guard against spoilers; this window may be on a shared screen too.
    watcher = Watcher(paths, say=lambda line: None, warn=say)
    with serving(paths, watcher, port=port, tally_port=tally_port, tally_host=tally_host, say=say) as addresses:
        show(f"The desk (keep this link to yourself): {addresses.desk}")
        show(f"The players' tally: {addresses.tallies[0] if len(addresses.tallies) == 1 else addresses.tally}")
        if tally_host != "127.0.0.1":
            say(f"The tally listens on {tally_host}. Others reach it at this computer's address, on that port.")
        say(f"Games made on the desk are kept in {default_folder()}")
        say("Keep this window open while the game runs. Stop with Ctrl+C.")
        watcher.start()
        try:
            if not no_browser:
                open_in_browser(addresses.desk)
            wait_for_ctrl_c()
        finally:
            watcher.stop()
