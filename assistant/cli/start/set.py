from pathlib import Path

import click

from assistant.cli.common import GAME, override_option
from assistant.cli.terminal import show
from assistant.game.manage.settings import change_settings, setting_called
from assistant.gamefile.load import load
from assistant.model.gamefile import SETTINGS
from assistant.model.setting import as_typed

_HELP = "\b\nThe settings:\n" + "\n".join(f"  {name}: {each.description}" for name, each in SETTINGS.items())


@click.command("set", epilog=_HELP)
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
        words = as_typed(SETTINGS[name].value_in(file), "true", "false")
        show(f"{name}: {words or '(not set)'}")
