"""The ways from a game to what its players may see. Pages and alerts take these, and never look at the state."""

from assistant.game.game import Game
from assistant.public.happenings import Happenings, happenings
from assistant.public.knowledge import horizon
from assistant.public.published import Published


def published(game: Game, at: int | None = None) -> Published:
    return Published(game.state, game.thread.posts, at)


def post_asked_for(game: Game, number: int) -> int:
    """Where a post, as a reader names it, stands among all the game's threads."""
    return game.state.numbering.find(number)


def for_alerts(game: Game) -> tuple[Game, Happenings]:
    """The game as far as the tally shows it, and what has happened in it.

    A moderator who opens the day in their own words must still hear of its hammer. So once they have posted, alerts go
    on past the tally's horizon.
    """
    last_shown, spoken = horizon(game.state), game.state.moderator_posts
    is_past = last_shown is not None and bool(spoken) and spoken[-1].number > last_shown
    if last_shown is not None and not is_past:
        game = game.with_state(game.state_at(last_shown))
    return game, happenings(game.state, is_past_the_horizon=is_past)
