from pathlib import Path

import click

from assistant.cli.common import GAME, offline_option
from assistant.cli.terminal import say, show
from assistant.game.loading.source import load_with_store
from assistant.game.manage.topics import add_topic, read_now, remove_topic
from assistant.game.offers.records import topic_records
from assistant.model.plumbing.clock import Clock
from assistant.model.text import counted, listed
from assistant.rules.private_topics import private_topics
from assistant.rules.roster import Roster


@click.command()
@click.argument("game", type=GAME)
@click.option("--add", metavar="LINK", help="A private topic's link, or its saved pages.")
@click.option("--side", metavar="SIDE", help="With --add: the group whose topic it is.")
@click.option("--player", "players", multiple=True, metavar="NAME", help="With --add: a member. Give it for each.")
@click.option("--name", default="", metavar="TEXT", help="With --add: what to call it.")
@click.option("--remove", type=int, metavar="N", help="Remove the Nth topic.")
@offline_option
def topics(
    game: Path,
    add: str | None,
    side: str | None,
    players: tuple[str, ...],
    name: str,
    remove: int | None,
    offline: bool,
) -> None:
    """List, add or remove the private topics.

    Their members get the link in their role messages. At night `action` reads them, and offers the actions that it
    finds. Nothing from them is ever public.

    $ mafiamod topics game.toml --add "https://forum.example/viewtopic.php?t=13" --side mafia
    $ mafiamod topics game.toml --add "https://forum.example/viewtopic.php?t=14" --player Wren --player Pike
    """
    if remove is not None:
        remove_topic(game, remove)
    if add is not None:
        add_topic(game, add, side, players, name)
    file = load_with_store(game)
    if not offline:
        read_now(game, file, Clock(), ask=True)
    roster = Roster(file)
    records = {record.topic.url: record for record in topic_records(game, file, roster)}
    every = private_topics(file, roster)
    for number, topic in enumerate(every, 1):
        record = records.get(topic.url)
        read = counted(len(record.thread.posts), "post") if record else "not on the game's forum, so not read"
        show(f"{number}. {topic.name}, for {listed(seat.name for seat in topic.members)}: {topic.url} ({read})")
        if record and record.trouble:
            say(f"   It could not be read. {record.trouble}")
    if not every:
        say("The game has no private topic. Add one with --add.")
