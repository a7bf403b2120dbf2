"""Making a game: the players from a list or a signup thread, the roll, the deal and the commented file."""

import random
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from assistant.gamefile.checks import setup_called
from assistant.gamefile.load import loads
from assistant.gamefile.statements import rows
from assistant.gamefile.write import create, dumps
from assistant.model.errors import InputError
from assistant.model.gamefile import GameFile, Rules
from assistant.model.post import Thread
from assistant.model.text import in_words, same_key
from assistant.reading.talk import read_join
from assistant.rules.setups import SETUPS

_BULLET = re.compile(r"^(?:\[\*\]\s*|[•·▪◦‣●]\s*|[-*+–—]\s+|\(?#?\d{1,3}(?:[.):\]]+\s+|[.)]+(?=\D)|\s+[-–]\s+|\t+))")
_TAG = re.compile(r"\[/?(?:list|olist)[^\]]*\]", re.IGNORECASE)
_TITLE = re.compile(
    r"(?i)(the )?((living|current) )?(players?|names?|usernames?|roster|sign-?ups?|playerlist)( list)?( ?\(.*\))?|.*:"
)
_RESERVES = re.compile(r"(?i)(replacements?|reserves?|backups?|subs|substitutes?)( ?\(.*\))?:?")


class Signups(NamedTuple):
    players: list[str]
    replacements: list[str]


def read_list(text: str) -> Signups:
    """Names as people paste them: one a line or with commas, numbered or bulleted, perhaps under a title."""
    lines = [line for raw in _TAG.sub("", text).splitlines() if (line := raw.strip(" \t\u00a0\ufeff,;"))]
    cut = next((index for index, line in enumerate(lines) if _RESERVES.fullmatch(line)), len(lines))
    return Signups(_names(lines[:cut]), _names(lines[cut + 1 :]))


def _names(lines: list[str]) -> list[str]:
    marked = [line for line in lines if _BULLET.match(line)]
    if len(marked) * 2 > len(lines) and len(marked) > 1:  # What stands above the list is its title.
        lines = lines[lines.index(marked[0]) :]
    elif len(lines) > 1 and _TITLE.fullmatch(lines[0]):
        lines = lines[1:]
    if len(lines) == 1:
        lines = re.split(r"[,;\t]|\s(?=\d{1,3}[.)]\s)", re.sub(r"(?i)^players?:", "", lines[0]))
    names = (_BULLET.sub("", line.strip()).strip().removeprefix("@") for line in lines)
    return [name[1:-1] if len(name) > 2 and name[0] == name[-1] == '"' else name for name in names if name]


def read_signups(thread: Thread, moderators: Sequence[str]) -> list[str]:
    """Those who are in, in the order in which they joined."""
    joined: dict[str, str] = {}
    hosts = {same_key(name) for name in moderators}
    for post in thread.posts:
        key = same_key(post.author)
        word = None if key in hosts else read_join(post.last_html)
        if word == "in":
            joined.setdefault(key, post.author)
        elif word == "out":
            joined.pop(key, None)
    return list(joined.values())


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
    names = list(Rules.model_fields)
    general = names[: names.index("daytalk")]
    defaults = {key: getattr(file.rules, key) for key in (names if file.setup == "wheel" else general)}
    defaults |= {"day_length": "7 days", "night_length": "2 days", "prod_after": in_words(file.rules.prod_after)}
    defaults["daytalk"] = SETUPS[file.setup].daytalk
    later = "" if file.thread else '\nOnce the thread exists, give its link: mafiamod set FILE thread "https://..."'
    return {
        "": "A game for mafiamod. It holds the roles: show it to no player.\n"
        f"Commands add your rulings at the end, and keep your comments.{later}",
        "moderators": "Their forum names. Their posts start days, and hold no votes.",
        "replacements": "Those who signed up once the game was full.",
        "rules": "To change a ruling, remove its # and edit it. Days and nights have no length unless you give one.\n"
        f"{rows(defaults).strip()}",
        "players.0": 'A player may also have aliases = ["Nickname"], accounts = ["SecondAccount"] and votes = 2.',
    }
