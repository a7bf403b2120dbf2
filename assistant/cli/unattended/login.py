import getpass
from pathlib import Path

import click

from assistant.cli.common import GAME
from assistant.cli.terminal import can_ask, say, show
from assistant.gamefile.load import load
from assistant.model.errors import InputError


@click.command()
@click.argument("game", type=GAME)
@click.argument("name", required=False)
@click.option("--forget", is_flag=True, help="Remove the stored password, and read the thread as a guest.")
def login(game: Path, name: str | None, forget: bool) -> None:
    """Log in to a members-only phpBB or SMF board.

    It asks for the password, tries it once, and keeps it in your system's keyring, never in the game file. Without a
    keyring, it names the environment variable to set.

    $ mafiamod login game.toml "Hollow Oak"
    """
    from assistant.game.manage import logins

    file = load(game)
    name = name or file.login
    if not name:
        raise InputError(f"{game}: The game names no account. Give the account's name after the game file.")
    host = logins.host_of(game, file)
    if forget:
        logins.forget(game, file, name)
        show(f"The thread is read as a guest from now on, and no password of {name} is stored.")
        return
    password = getpass.getpass(f"Password of {name} at {host}: ") if can_ask() else None
    if password == "":
        raise InputError("No password was typed, and nothing was changed.")
    outcome = logins.log_in(game, file, name, password)
    if not outcome.needed:
        show("Guests can read this thread, so no login is needed. Nothing was changed.")
        return
    show(f"Logged in as {name}." + " The password is in your system's keyring." * outcome.kept)
    if password and not outcome.kept:
        say(
            "No keyring was found, so each command will ask for the password. Install the Python package `keyring`, "
            f"or set the environment variable {outcome.variable}."
        )
