"""Which ruling a "Take back" button means."""

from assistant.game.game import Game
from assistant.game.rulings import amending
from assistant.game.rulings.given import Given, rulings_given
from assistant.web.desk.context import Stale, desk_context


def ruling_id(given: Given) -> str:
    """Not its number, which would tell how many secret rulings came before it."""
    return desk_context().digest(f"ruling {given}")


def take_back(game: Game, wanted: str, override: bool) -> amending.Change:
    """With none wanted, the last."""
    chosen = [given for given in rulings_given(game.file) if wanted and ruling_id(given) == wanted]
    if wanted and not chosen:
        raise Stale
    return amending.undo(game, override, chosen)
