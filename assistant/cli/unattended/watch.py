import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from assistant.cli.common import GAME
from assistant.cli.terminal import can_ask, say, show, wait_for_ctrl_c
from assistant.gamefile.load import load
from assistant.model.errors import InputError, MafiamodError
from assistant.model.schema.gamefile import GameFile
from assistant.model.text import counted


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True, type=GAME)
@click.option("--once", is_flag=True, help="Poll once and exit, for cron or Task Scheduler.")
@click.option(
    "--every", type=click.FloatRange(0.05, 86_400), default=60, metavar="SECONDS", help="Between polls by day (60)."
)
@click.option("--publish", "site", type=GAME, metavar="DIR", help="Keep the players' tally fresh in this folder.")
@click.option("--upload", metavar="COMMAND", help="Run this whenever the published tally has changed.")
def watch(games: tuple[Path, ...], once: bool, every: float, site: Path | None, upload: str | None) -> None:
    """Poll on a schedule, send alerts and draft posts.

    Each majority, full location, flag and new draft is printed once. The drafts are also kept in a folder beside the
    game file. Stop it with Ctrl+C.

    $ mafiamod watch game.toml other-game.toml
    """
    from assistant.game.manage.putting_away import is_archived
    from assistant.watch.watcher import Watcher

    if upload and not site:
        raise InputError("--upload needs --publish DIR, the folder that it is to upload.")
    watcher = Watcher(games, every=every, say=_timed(show), warn=_timed(say))
    if site:
        from assistant.watch.publishing import folders_for
        from assistant.web.publish import Publisher

        for path, folder in folders_for(games, site).items():
            watcher.publish_with(path, Publisher(folder, upload))
    files = _good_files(games)
    if can_ask():
        _ask_passwords(list(files.values()))
    if once:
        sys.exit(max(watcher.poll(path).exit_code for path in dict.fromkeys(games)))
    _introduce({path: file for path, file in files.items() if not is_archived(path)})
    watcher.start()
    try:
        wait_for_ctrl_c()
    finally:
        watcher.stop()


def _timed(write: Callable[[str], None]) -> Callable[[str], None]:
    def write_line(line: str) -> None:
        with suppress(OSError):  # A closed terminal or a full log file must not stop the alerts.
            write(f"{time.strftime('%Y-%m-%d %H:%M')} {line}")

    return write_line


def _good_files(games: tuple[Path, ...]) -> dict[Path, GameFile]:
    """A broken game is watched until it is mended, unless there is no other."""
    files, errors = {}, []
    for path in games:
        try:
            files[path] = load(path)
        except InputError as error:
            errors.append(str(error))
    if not files:
        raise InputError("\n".join(errors))
    return files


def _ask_passwords(files: list[GameFile]) -> None:
    """Now, while somebody is there. The process remembers what is typed."""
    from assistant.forums.passwords import ForumAccount
    from assistant.game.loading.changes import is_live
    from assistant.game.loading.stored import link_of

    for file in files:
        if file.login and is_live(file):
            with suppress(MafiamodError):  # The first poll reports it.
                ForumAccount(file.login, None, ask=True).password(link_of(file))


def _introduce(files: dict[Path, GameFile]) -> None:
    from assistant.watch.drafts import folder_of

    for path, file in files.items():
        alerts = f"Alerts go to {counted(len(file.alerts), 'destination')}."
        alerts = alerts if file.alerts else "For alerts on your phone, see: mafiamod alerts --help"
        say(f"Watching {file.title}. Its drafts go to {folder_of(path)}. {alerts}")
    say("The first reading of a long thread takes a few minutes. Stop with Ctrl+C.")
