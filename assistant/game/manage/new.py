"""Making a game: the roll, the deal and the commented file."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from assistant.game.journal import start_afresh
from assistant.game.manage.setting_checks import check_settings
from assistant.game.manage.settings import settings_for
from assistant.gamefile.checks import checked
from assistant.gamefile.load import loads
from assistant.gamefile.setups import Setup, find_setup, roll_and_deal, shipped_name, with_setup
from assistant.gamefile.statements import rows
from assistant.gamefile.write import create, dumps
from assistant.model.errors import InputError
from assistant.model.events import Action
from assistant.model.fields import loose
from assistant.model.gamefile import GameFile
from assistant.model.setting import as_typed
from assistant.rules.nights import choices
from assistant.rules.state import State


def _named(typed: str) -> tuple[str, Setup | None]:
    """The game's `setup`, and the setup to deal from: one that ships, or a user's file."""
    if loose(typed) in ("standard", "custom"):
        return loose(typed), None
    return shipped_name(typed) or "custom", find_setup(typed)


def seats_of(setup: str) -> int | None:
    source = _named(setup)[1]
    return source.players if source else None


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
    setup, source = _named(setup)
    dice = random.SystemRandom() if seed is None else random.Random(seed)
    roles = _deal(setup, source, len(players), dice, roll)
    top = {"title": path.stem, "setup": setup, "moderators": list(moderators)}
    top |= {key: value for key, value in (settings or {}).items() if value}
    tables = (rows({"name": name}) for name in players)
    try:
        file = loads(rows(top) + "".join(f"[[players]]\n{table}" for table in tables), "")
    except InputError as error:  # It would name a line of a file that does not exist.
        raise InputError(f"{path} was not made: {str(error).partition(': ')[2]}") from None
    dealt = tuple(player.model_copy(update={"role": role}) for player, role in zip(file.players, roles, strict=True))
    file = checked((with_setup(file, source) if source else file).model_copy(update={"players": dealt}))
    file = file.model_copy(update={"events": _free_results(file, dice)})
    check_settings(path, file, settings_for(file))
    create(path, dumps(file, _comments(file)))
    start_afresh(path)
    return file


def _deal(
    setup: str, source: Setup | None, players: int, dice: random.Random, roll: int | None
) -> Sequence[str | None]:
    seats = source.players if source else None
    if players < 2 or seats not in (None, players):
        raise InputError(
            f"A {setup} game takes {seats or 'at least 2'} players, and {players} were given. Check the list."
        )
    if source and source.deals:
        return roll_and_deal(source, dice, roll)
    if roll is not None:
        raise InputError(f"A {setup} game has no deals, so there is nothing to roll.")
    return [None] * players


def _free_results(file: GameFile, dice: random.Random) -> tuple[Action, ...]:
    """They are drawn with the deal, so that no replay draws again."""
    lineup = State(file).lineup
    if file.rules.night_zero != "free result":
        return ()
    return tuple(
        Action(night=0, player=seat.name, action=ability.name, target=dice.choice(legal).name)
        for seat in lineup.living
        for ability in choices.usable(lineup, seat)
        if 0 not in ability.limits.nights and (legal := choices.targets(lineup, seat, ability))
    )


def _comments(file: GameFile) -> dict[str, str]:
    rules = ""
    for key, setting in settings_for(file).items():
        if setting.table == "rules" and setting.value_in(file) == setting.default:
            value = False if key == "daytalk" else setting.value_in(file)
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
        "roles.0": "The setup's own roles, as this game was dealt with them.",
        "deals.0": "The deals that could have been rolled.",
        "players.0": 'A player may also have aliases = ["Nickname"], accounts = ["SecondAccount"] and votes = 2.',
    }
