"""Rulings on who holds a seat, short of a replacement."""

from assistant.game.game import Game
from assistant.game.references import at, find_player, now
from assistant.model import events
from assistant.model.errors import IllegalRuling, InputError
from assistant.model.events import Ruling
from assistant.model.fields import MAX_NAME
from assistant.model.post import Post
from assistant.model.seat import Seat
from assistant.model.text import same_key


def seek_replacement(game: Game, player: Seat) -> Ruling:
    if player in game.state.sought:
        raise IllegalRuling(f"A replacement is already sought for {player.name}.")
    return [events.Seek(**now(game), player=player.name)]


def let_stay(game: Game, player: Seat) -> Ruling:
    return [events.Stay(**now(game), player=player.name, at=game.clock.now().replace(second=0, microsecond=0))]


def add_account(game: Game, player: str, name: str, post: Post | None = None) -> Ruling:
    """By default from now, or from the account's first vote that is flagged today for want of a seat."""
    name = name.strip().removeprefix("@")
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"A name must have 1 to {MAX_NAME} characters.")
    where = post or _first_slip(game, name)
    return [events.Account(**at(game, where), player=find_player(game, player).name, name=name)]


def _first_slip(game: Game, account: str) -> Post | None:
    state = game.state
    if (outcome := state.outcome_of(state.day)) and outcome.told:
        return None
    today = (flag for flag in state.flags if flag.kind == "stranger" and flag.day >= state.day)
    return next((flag.place.post for flag in today if same_key(flag.player) == same_key(account)), None)
