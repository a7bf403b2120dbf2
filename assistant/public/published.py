"""A game as its players may see it with no moderator in between: on the tally, in an export or in an alert."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from assistant.model.post import Post
from assistant.public.game import game_view, player_views
from assistant.public.knowledge import Audience, up_to_the_horizon
from assistant.public.tally import TallyView, doubts_of, summary_of
from assistant.public.views import GameView
from assistant.public.wagons import StepView, charts, every_step
from assistant.rules.state import State


class Published:
    """It hands out views and never the state, so nothing that is built from it can tell a secret."""

    def __init__(self, state: State, posts: Sequence[Post], at: int | None = None) -> None:
        self._state, _ = up_to_the_horizon(state, posts, at)

    @cached_property
    def game(self) -> GameView:
        return game_view(self._state, audience=Audience.PAGE)

    @cached_property
    def places(self) -> list[int]:
        """For the moderator's own pages: where each of `game.players` stands in the game file."""
        return [self._state.seats.index(seat) for seat in player_views(self._state, self.game)]

    @cached_property
    def summary(self) -> TallyView:
        """The tally without its doubts and its charts, for which the whole day is read again."""
        return summary_of(self._state, self.game)

    @cached_property
    def tally(self) -> TallyView:
        return replace(self.summary, doubts=doubts_of(self._state, self.game), charts=charts(self._state, self.game))

    @cached_property
    def steps(self) -> list[StepView]:
        return every_step(self._state)
