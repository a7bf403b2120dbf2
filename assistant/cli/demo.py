import tempfile
from pathlib import Path

import click

from assistant.cli.terminal import say, show

BROWSER_PAUSE = 2.0


@click.command()
@click.argument("setup", type=click.Choice(["guardians", "wheel"], case_sensitive=False), default="guardians")
@click.option("--browser", is_flag=True, help="Play it slowly, and show the desk and the tally in a browser.")
def demo(setup: str, browser: bool) -> None:
    """Play a bundled game to its end, on a fake forum.

    The forum runs on this computer, and nothing is kept. The drafted posts go to standard output.

    \b
    Example:
      mafiamod demo wheel --browser
    """
    from assistant.demo.play import staged

    def show_post(text: str) -> None:
        say("\n--- The assistant drafts, and the moderator pastes:")
        show(text + "\n")

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        staged(setup, Path(folder), say, show_post) as play,
    ):
        say(f"The thread is at {play.forum.url}")
        if browser:
            raise NotImplementedError
        game = play.run(show_post)
        say(f"The game is over after {len(game.thread.posts)} posts. Make your own with: mafiamod new game.toml")
