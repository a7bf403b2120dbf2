"""The start of the built file: the command line, or the desk for somebody who has only clicked on it."""

import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import click

from assistant.cli import mafiamod, main, set_up_streams
from assistant.cli.terminal import can_ask, say
from assistant.model.errors import MafiamodError


def launch() -> None:
    arguments = sys.argv[1:]
    # A click gives no arguments, and files that are dropped on the icon give their full paths.
    clicked = all(Path(each).is_absolute() for each in arguments)
    if clicked and "_MAFIAMOD_COMPLETE" not in os.environ:
        _open_the_desk(arguments)
    else:
        main()


def _open_the_desk(games: list[str]) -> None:
    set_up_streams()
    try:
        mafiamod.main(["serve", "--", *games], prog_name="mafiamod", standalone_mode=False)
    except click.Abort:
        sys.exit(1)
    except MafiamodError as error:
        _show_until_read(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        _show_until_read(f"mafiamod: {error}")
        sys.exit(1)
    except Exception:
        _show_until_read(f"{traceback.format_exc()}\nThat is a fault in mafiamod, which is worth reporting.")
        sys.exit(1)


def _show_until_read(problem: str) -> None:
    """A window that a click opened closes with the program. On Linux a click opens none, so the browser is used."""
    say(problem)
    if can_ask():
        say("\nPress Enter to close this window.")
        with suppress(KeyboardInterrupt):
            sys.stdin.readline()
        return
    import webbrowser

    # With the mark that tells a browser the encoding.
    with NamedTemporaryFile(
        "w", encoding="utf-8-sig", errors="replace", prefix="mafiamod-", suffix=".txt", delete=False
    ) as file:
        file.write(f"mafiamod has stopped.\n\n{problem}\n")
    webbrowser.open(Path(file.name).as_uri())
