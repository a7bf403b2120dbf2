from pathlib import Path

import click

from assistant.cli.common import GAME, override_option
from assistant.cli.start.lists import show_cast, text_of
from assistant.cli.terminal import show
from assistant.game.manage.recasting import give_roles
from assistant.game.manage.settings import change_settings, setting_called
from assistant.game.reports.cast import cast_of
from assistant.gamefile.load import load
from assistant.model.errors import InputError
from assistant.model.schema.gamefile import SETTINGS
from assistant.model.schema.setting import as_typed

_HELP = "\b\nThe settings:\n" + "\n".join(f"  {name}: {each.description}" for name, each in SETTINGS.items())


@click.command("set", epilog=_HELP)
@click.argument("game", type=GAME)
@click.argument("setting", required=False)
@click.argument("value", nargs=-1)
@click.option("--default", is_flag=True, help="Go back to the default.")
@click.option("--roles", metavar="LIST", help='Give players their roles: a file, or "Pike: Town Cop; Ann: Mafia Goon".')
@override_option
def set_command(
    game: Path, setting: str | None, value: tuple[str, ...], default: bool, roles: str | None, override: bool
) -> None:
    """Change a setting, such as the thread, or list them all.

    `setup custom` turns a standard game into one whose nights are worked out from the roles.

    $ mafiamod set game.toml thread "https://forum.example/viewtopic.php?t=12"
    $ mafiamod set game.toml day_length 7 days
    $ mafiamod set game.toml setup custom --roles players-and-roles.txt
    """
    if roles or (setting or "").lower() == "setup":
        _set_up(game, " ".join([setting or "", *value]).lower().strip(), roles, override)
        return
    file = change_settings(game, {setting: " ".join(value)}, override) if setting and (value or default) else load(game)
    for name in [setting_called(setting)] if setting else SETTINGS:
        words = as_typed(SETTINGS[name].value_in(file), "true", "false")
        show(f"{name}: {words or '(not set)'}")


def _set_up(game: Path, words: str, roles: str | None, override: bool) -> None:
    hosted = words == "setup custom"
    if not hosted and words not in (("",) if roles else ("setup",)):
        raise InputError("A setup can change only to custom, and --roles goes with no other setting.")
    changes = hosted or roles is not None
    file = give_roles(game, text_of(roles or ""), hosted=hosted, override=override) if changes else load(game)
    show(f"setup: {file.setup}")
    if changes:
        show_cast(game, cast_of(file))
