from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from assistant.cli.common import GAME, Handler
from assistant.cli.printing import command_line
from assistant.cli.terminal import progress, say, show

if TYPE_CHECKING:
    from assistant.game.adopting import Adoption


def takes_hints(handler: Handler) -> Handler:
    """The options that say what a thread does not."""
    options = [
        click.option("--moderator", "moderators", multiple=True, metavar="NAME", help="A forum name; repeat for more."),
        click.option("--player", "players", multiple=True, metavar="NAME", help="A forum name; repeat for each seat."),
        click.option("--setup", metavar="NAME", help="standard, custom, or a setup that ships, such as newd3."),
    ]
    for option in reversed(options):
        handler = option(handler)
    return handler


@click.command()
@click.argument("source")
@click.option("--out", required=True, type=GAME, metavar="GAME", help="The game file to write.")
@takes_hints
def adopt(source: str, out: Path, **hints: Any) -> None:
    """Write a game file for a game that is under way or over.

    SOURCE is a link to the thread, saved pages or a posts file. The moderators, the players and the setup are worked
    out from it unless you give them. Each guess has its evidence in a comment.

    $ mafiamod adopt "https://forum.example/viewtopic.php?t=12" --out game.toml
    """
    # `count` takes its options from here, and with a game file must not pay for these.
    from assistant.cli.look.check import disagreements
    from assistant.game import adopting
    from assistant.game.drafts.audit import audits

    with progress() as update:
        adoption = adopting.adopt(source, out, update, **hints)
    for warning in adoption.game.thread.warnings:
        say(warning)
    show("\n".join([f"Wrote {out}.", *(f"  {line}" for line in adoption.assumed), ""]))
    show("\n".join(disagreements(audits(adoption.game.state))))
    say_doubts(adoption)
    show(f"\nNext: {command_line(adoption.game, 'status')}")
    state = adoption.game.state
    if state.resolves_nights and not (state.roles_known or state.over):
        show(f"To give the roles: {command_line(adoption.game, 'set', '--roles', 'LIST')}")


def say_doubts(adoption: "Adoption") -> None:
    for doubt in adoption.doubts:
        say(f"Unsure: {doubt}")
