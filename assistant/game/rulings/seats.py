"""Rulings on a seat whose holder may have to be replaced."""

from assistant.game.game import Game
from assistant.game.references import now
from assistant.model.errors import IllegalRuling
from assistant.model.schema import events
from assistant.model.schema.events import Ruling
from assistant.model.seat import Seat


def seek_replacement(game: Game, player: Seat) -> Ruling:
    if player in game.state.sought:
        raise IllegalRuling(f"A replacement is already sought for {player.name}.")
    return [events.Seek(**now(game), player=player.name)]


def let_stay(game: Game, player: Seat) -> Ruling:
    return [events.Stay(**now(game), player=player.name, at=game.clock.now().replace(second=0, microsecond=0))]
