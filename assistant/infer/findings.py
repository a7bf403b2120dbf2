"""What is guessed about a thread, each guess with its evidence."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from assistant.gamefile.setups import defined
from assistant.model.errors import InputError
from assistant.model.post import Post
from assistant.model.schema.events import Event, PostEvent
from assistant.model.schema.gamefile import GameFile, Player

NEVER = 10**12
"""A number past every post's."""
GIVEN = "Given by you."
_QUOTED_CHARACTERS = 140


class CannotTell(InputError):
    """The thread does not say something that a count needs. The message says how to give it."""


class Found(NamedTuple):
    event: Event
    why: str


@dataclass
class Findings:
    """A game file in the making."""

    keys: dict[str, Any]
    """The file's keys other than its players and events."""
    why: dict[str, str] = field(default_factory=dict)
    """The evidence for each of those."""
    players: list[tuple[Player, str]] = field(default_factory=list)
    events: list[Found] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Why the present count may be wrong."""
    missing: str = ""
    """Why there is no count at all until somebody adds to the file."""

    def add(self, event: Event, why: str) -> None:
        self.events.append(Found(event, why))

    def file(self) -> GameFile:
        """Puts the events in the thread's order first, so that an event's place in the file is its place here."""
        self.events.sort(key=lambda found: found.event.post if isinstance(found.event, PostEvent) else NEVER)
        players = tuple(player for player, _ in self.players)
        return defined(GameFile(**self.keys, players=players, events=tuple(found.event for found in self.events)))

    def comments(self) -> dict[str, str]:
        """As `gamefile.write.dumps` takes them."""
        players = {f"players.{index}": why for index, (_, why) in enumerate(self.players)}
        return self.why | players | {f"events.{index}": found.why for index, found in enumerate(self.events)}


def at(post: Post) -> dict[str, Any]:
    return {"post": max(post.number, 0), "post_id": post.id}


def quoting(post: Post, words: str) -> str:
    short = words if len(words) <= _QUOTED_CHARACTERS else words[:_QUOTED_CHARACTERS] + "..."
    return f'Post {post.number} says "{short}"'
