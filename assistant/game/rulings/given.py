"""The rulings that stand in the game file, each with the events that were written together."""

from collections.abc import Collection
from typing import NamedTuple

from assistant.game.game import Game
from assistant.model.errors import InputError
from assistant.model.post import Post
from assistant.model.schema.events import Event
from assistant.model.schema.gamefile import GameFile
from assistant.render.entries import describe_event
from assistant.rules.timeline import place_events


class Given(NamedTuple):
    places: range
    """Those of its events in the file, from 1, with any pin that it brought. The first is its number."""
    events: list[Event]
    """The moderator's own."""

    @property
    def number(self) -> int:
        return self.places.start

    @property
    def words(self) -> str:
        """They may tell a secret."""
        return "; ".join(map(describe_event, self.events))


def rulings_given(file: GameFile) -> list[Given]:
    """Oldest first. A pinned outcome is nobody's ruling."""
    starts = [index for index, event in enumerate(file.events) if not event.same_ruling]
    return [
        Given(range(start + 1, end + 1), [event for event in file.events[start:end] if not event.automatic])
        for start, end in zip(starts, [*starts[1:], len(file.events)], strict=False)
        if not file.events[start].automatic
    ]


def rulings_on(game: Game, post: Post) -> list[Given]:
    """Those that say how this post is read."""
    placed = place_events(game.file.events, game.thread.posts)
    places = {each.position for each in placed if each.place.post is post and each.event.reads_post}
    return [given for given in rulings_given(game.file) if not places.isdisjoint(given.places)]


def numbered(file: GameFile, numbers: Collection[int]) -> list[Given]:
    """The place of any of a ruling's events names it."""
    found = [given for given in rulings_given(file) if any(number in given.places for number in numbers)]
    for number in numbers:
        if not any(number in given.places for given in found):
            raise InputError(f"No ruling of yours has the number {number}. --list gives the numbers.")
    return found
