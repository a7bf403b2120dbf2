from pathlib import Path

import click

from assistant.cli.common import GAME, override_option
from assistant.cli.terminal import progress, say, show
from assistant.game.manage.threads import add_thread, remove_thread
from assistant.gamefile.load import load


@click.command()
@click.argument("game", type=GAME)
@click.option("--add", metavar="LINK", help="A further thread's link, or its saved pages.")
@click.option("--voting", is_flag=True, help="With --add: from its first post on, votes count only there.")
@click.option("--remove", type=int, metavar="N", help="Remove thread N. The others keep their numbers.")
@override_option
def threads(game: Path, add: str | None, voting: bool, remove: int | None, override: bool) -> None:
    """List the threads, or add one for a day or for votes.

    Their posts are read as one thread, in the order of writing. Post 15 of thread 2 is then called 2-15.

    $ mafiamod threads game.toml --add "https://forum.example/viewtopic.php?t=15"
    $ mafiamod threads game.toml --add "https://forum.example/viewtopic.php?t=16" --voting
    """
    if remove is not None:
        remove_thread(game, remove, override)
    if add is not None:
        with progress() as update:
            add_thread(game, add, voting=voting, override=override, ask=True, progress=update)
    file = load(game)
    for number, source in zip(file.thread_numbers, file.sources, strict=False):
        show(f"{number}. {source}{' (for votes)' * (number in file.voting_threads)}")
    if not file.thread:
        say("The game has no thread yet. Give its link with `mafiamod set`.")
