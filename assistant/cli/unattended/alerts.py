import sys
from contextlib import suppress
from pathlib import Path

import click

from assistant.cli.common import GAME
from assistant.cli.terminal import say, show
from assistant.game.loading.source import load_with_store
from assistant.game.manage.alerts import Destination, add_destination, destinations, remove_destination
from assistant.gamefile.load import load
from assistant.model.errors import InputError


@click.command()
@click.argument("game", type=GAME)
@click.option("--add", metavar="ADDRESS", help="A Discord webhook's link, ntfy://TOPIC, or any address of Apprise.")
@click.option("--on", "topics", multiple=True, metavar="TOPICS", help="With --add: what it gets, if not the usual.")
@click.option("--remove", type=int, metavar="N", help="Remove the Nth destination.")
@click.option("--test", is_flag=True, help="Send a test alert to each destination, or to the one that is added.")
def alerts(game: Path, add: str | None, topics: tuple[str, ...], remove: int | None, test: bool) -> None:
    """List, add, remove or test where alerts go.

    `watch` sends them. The usual topics are majority, full, day-end, deadline, prod, question and failure; e-1 and
    flag come only on request.

    $ mafiamod alerts game.toml --add ntfy://a-name-nobody-will-guess --test
    $ mafiamod alerts game.toml --add tgram://TOKEN/CHAT --on usual,flag
    """
    if topics and add is None:
        raise InputError("--on needs --add. To change what a destination gets, add its address again.")
    with suppress(InputError):  # Removing a destination may be what mends the file.
        load_with_store(game)  # A change is noted in the store.
    if remove is not None:
        show(f"Removed: {_line(remove_destination(game, remove))}")
    added = None if add is None else add_destination(game, add, topics)
    file = load(game)
    if not file.alerts:
        if test:
            raise InputError(f"{game}: There is no destination to test. Add one with --add.")
        say("No alerts are sent. Add a destination with --add.")
    if not test:
        for destination in destinations(file):
            show(_line(destination))
        return
    from assistant.watch.sending import try_destinations

    deliveries = try_destinations(file, added.number if added else None)
    for destination, problem in deliveries:
        show(f"{_line(destination)}\n   {problem or 'The test alert was sent.'}")
    sys.exit(1 if any(problem for _, problem in deliveries) else 0)


def _line(destination: Destination) -> str:
    return f"{destination.number}. {destination.address} ({', '.join(destination.topics) or 'nothing'})"
