"""Making a game: the roll, the deal and the commented file."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from assistant.game.journal import start_afresh
from assistant.game.manage.settings import settings_for
from assistant.gamefile.checks import setup_called
from assistant.gamefile.load import loads
from assistant.gamefile.statements import rows
from assistant.gamefile.write import create, dumps
from assistant.model.errors import InputError
from assistant.model.gamefile import GameFile
from assistant.model.setting import as_typed
from assistant.rules.modes import SETUPS


def seats_of(setup: str) -> int | None:
    deals = SETUPS[setup_called(setup)].deals
    return len(deals[0]) if deals else None


def new_game(
    path: Path,
    setup: str,
    moderators: Sequence[str],
    players: Sequence[str],
    *,
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    roll: int | None = None,
) -> GameFile:
    """Deal the roles and write the game file. `settings` are further keys for its top; empty ones are left out."""
    setup = setup_called(setup)
    roles = _deal(setup, len(players), random.SystemRandom() if seed is None else random.Random(seed), roll)
    top = {"title": path.stem, "setup": setup, "moderators": list(moderators)}
    top |= {key: value for key, value in (settings or {}).items() if value}
    tables = (
        rows({"name": name, **({"role": role} if role else {})}) for name, role in zip(players, roles, strict=True)
    )
    try:
        file = loads(rows(top) + "".join(f"[[players]]\n{table}" for table in tables), "")
    except InputError as error:  # It would name a line of a file that does not exist.
        raise InputError(f"{path} was not made: {str(error).partition(': ')[2]}") from None
    create(path, dumps(file, _comments(file)))
    start_afresh(path)
    return file


def _deal(setup: str, players: int, dice: random.Random, roll: int | None) -> list[str | None]:
    deals = SETUPS[setup].deals
    if roll is not None and not (len(deals) > 1 and 1 <= roll <= len(deals)):
        raise InputError(
            f"The roll must be from 1 to {len(deals)}." if len(deals) > 1 else "Only the wheel has a roll."
        )
    if players < 2 or (deals and players != len(deals[0])):
        needed = len(deals[0]) if deals else "at least 2"
        raise InputError(f"A {setup} game takes {needed} players, and {players} were given. Check the list.")
    if not deals:
        return [None] * players
    roles: list[str | None] = [role.name for role in (deals[roll - 1] if roll else dice.choice(deals))]
    dice.shuffle(roles)
    return roles


def _comments(file: GameFile) -> dict[str, str]:
    rules = ""
    for key, setting in settings_for(file).items():
        if setting.table == "rules":
            value = SETUPS[file.setup].daytalk if key == "daytalk" else setting.value_in(file)
            shown = value if isinstance(value, int) else as_typed(value) or setting.example
            rules += f"\n{rows({key: shown}).strip()}  # {setting.description}"
    later = "" if file.thread else '\nOnce the thread exists, give its link: mafiamod set FILE thread "https://..."'
    return {
        "": "A game for mafiamod. It holds the roles: show it to no player.\n"
        f"Commands add your rulings at the end, and keep your comments.{later}",
        "moderators": "Their forum names. Their posts start days, and hold no votes.",
        "replacements": "Those who signed up once the game was full.",
        "rules": "To change a ruling, remove its # and edit it. Days and nights have no length unless you give one."
        + rules,
        "players.0": 'A player may also have aliases = ["Nickname"], accounts = ["SecondAccount"] and votes = 2.',
    }
