import tempfile
from contextlib import suppress
from pathlib import Path

import click

from assistant.cli.terminal import open_in_browser, say, show, wait_for_ctrl_c

BROWSER_PAUSE = 2.0


@click.command()
@click.argument("setup", type=click.Choice(["newd3", "guardians", "wheel"], case_sensitive=False), default="guardians")
@click.option("--browser", is_flag=True, help="Play it slowly, and show the desk and the tally in a browser.")
def demo(setup: str, browser: bool) -> None:
    """Play a bundled game to its end, on a fake forum.

    The forum runs on this computer, and nothing is kept. The drafted posts go to standard output.

    $ mafiamod demo newd3 --browser
    """
    from assistant.demo.play import staged

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        staged(setup, Path(folder), say, _show_post) as play,
    ):
        say(f"The thread is at {play.forum.url}")
        if not browser:
            game = play.run(_show_post)
            say(f"The game is over after {len(game.thread.posts)} posts. Make your own with: mafiamod new game.toml")
            return
        from assistant.web.server import serving

        with serving([play.path], play.watcher, folder=Path(folder)) as addresses, suppress(KeyboardInterrupt):
            say(f"The desk: {addresses.desk}\nThe tally: {addresses.tallies[0]}\nStop with Ctrl+C.")
            open_in_browser(addresses.tallies[0], addresses.desk)
            play.run(_show_post, BROWSER_PAUSE)
            say("The game is over. The pages stay up until you press Ctrl+C.")
            wait_for_ctrl_c()


def _show_post(text: str) -> None:
    say("\n--- The assistant drafts, and the moderator pastes:")
    show(text + "\n")
