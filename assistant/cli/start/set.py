from datetime import timedelta
from pathlib import Path

import click

from assistant.cli.common import GAME, override_option
from assistant.cli.terminal import show
from assistant.game.manage.settings import SETTINGS, change_settings, setting_called, value_of
from assistant.gamefile.load import load
from assistant.model.text import in_words


@click.command("set")
@click.argument("game", type=GAME)
@click.argument("setting", required=False)
@click.argument("value", nargs=-1)
@click.option("--default", is_flag=True, help="Go back to the default.")
@override_option
def set_command(game: Path, setting: str | None, value: tuple[str, ...], default: bool, override: bool) -> None:
    """Change a setting, such as the thread, or list them all.

    \b
    Example:
      mafiamod set game.toml thread "https://forum.example/viewtopic.php?t=12"
      mafiamod set game.toml day_length 7 days
    """
    file = change_settings(game, {setting: " ".join(value)}, override) if setting and (value or default) else load(game)
    for name in [setting_called(setting)] if setting else SETTINGS:
        show(f"{name}: {_words(value_of(file, name))}")


def _words(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        value = ", ".join(value) or None
    return in_words(value) if isinstance(value, timedelta) else "(not set)" if value is None else str(value)
