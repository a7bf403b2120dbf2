"""Guardians' own rulings: placing a player, the swap and the confirmed townie."""

import random

from assistant.game.game import Game
from assistant.game.places import at, find_location, find_player
from assistant.game.rulings import guard_night
from assistant.model import events
from assistant.model.errors import IllegalRuling
from assistant.model.events import Event
from assistant.model.post import Post
from assistant.rules.setups.fortress import confirmable, legal_swaps, swapped
from assistant.rules.setups.guardians import Guardians


def fortress(game: Game) -> Guardians:
    if not isinstance(game.state.setup, Guardians):
        raise IllegalRuling(f"That is for Guardians of the Fortress, and this is a {game.file.setup} game.")
    return game.state.setup


def place(game: Game, player: str, location: str, post: Post | None = None) -> list[Event]:
    fortress(game)
    return [events.Signup(**at(game, post), player=find_player(game, player).name, location=find_location(location))]


def night_one(game: Game) -> Guardians:
    """The setup, if the mafia have their choices to make."""
    setup = fortress(game)
    if setup.forced is None:
        raise IllegalRuling("The mafia choose once every player has a location, and some have none yet.")
    if game.state.won and game.state.day == 1:
        raise IllegalRuling("The game ended with Day 1, so there is no swap.")
    return setup


def swap(game: Game, one: str, other: str, override: bool = False) -> list[Event]:
    night_one(game)
    guard_night(game, 1, override)
    seats = game.state.seats
    return [events.Swap(players=(find_player(game, one, seats).name, find_player(game, other, seats).name))]


def confirm(game: Game, player: str, override: bool = False) -> list[Event]:
    if night_one(game).swap is None:
        raise IllegalRuling("Enter the swap first: the confirmed townie stands at the Gate after it.")
    guard_night(game, 1, override)
    return [events.Confirm(player=find_player(game, player, game.state.seats).name)]


def choose_at_random(game: Game) -> list[Event]:
    """Whichever of the swap and the confirmation the mafia have not given."""
    setup, dice = night_one(game), random.SystemRandom()
    if setup.confirmed:
        raise IllegalRuling("The swap and the confirmed townie are both in. Name the players to change them.")
    one, other = setup.swap or dice.choice(legal_swaps(setup.signups))
    confirmed = events.Confirm(player=dice.choice(confirmable(swapped(setup.signups, one, other))).name)
    return [confirmed] if setup.swap else [events.Swap(players=(one.name, other.name)), confirmed]
