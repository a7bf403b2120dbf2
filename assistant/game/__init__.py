"""The Python API. The names here are the ones that later releases keep; `docs/programs.md` describes them."""

from typing import Any

from assistant.game.agenda import Agenda, due
from assistant.game.counts import count
from assistant.game.draft import Draft
from assistant.game.game import Game
from assistant.game.source import open_game
from assistant.model.errors import InputError, MafiamodError, ThreadError

__all__ = ["Agenda", "Draft", "Game", "InputError", "MafiamodError", "ThreadError", "count", "due", "log", "open_game"]


def log(game: Game) -> list[dict[str, Any]]:
    """All that happened, as `mafiamod log --json` prints it but for the key `game`. It holds secrets."""
    return [entry.as_dict() for entry in game.state.log]
