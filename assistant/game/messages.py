"""Private messages: each has one recipient, and is built from that seat's view alone."""

from typing import NamedTuple

from assistant.game.announcing import has_confirmed
from assistant.game.draft import Draft, writer
from assistant.game.game import Game
from assistant.model.events import Sent
from assistant.model.seat import Seat
from assistant.render.public import game_view
from assistant.render.secret import seat_view


class Message(NamedTuple):
    draft: Draft
    seat: Seat
    sent: bool
    """Ticked off, or plainly no longer needed."""


def messages_of(game: Game) -> list[Message]:
    """Each seat's role message as it stands now, and every result so far."""
    state, view = game.state, game_view(game.state)
    ticked = {event.message for event in game.file.events if isinstance(event, Sent)}
    latest_dawn = max((dawn.day for dawn in state.dawns), default=0)
    found = []
    for seat in state.seats:
        if not seat.role:
            continue
        you = seat_view(state, seat)
        title = f"Role message{f', replacing {you.replaces}' if you.replaces else ''}"
        write = writer(game, "private/role", None, {"game": view, "you": you})
        draft = Draft(f"role of {seat.name}", title, write, to=seat.name)
        playing = seat not in state.living or _has_played(game, seat) or has_confirmed(game, seat)
        found.append(Message(draft, seat, draft.key in ticked or playing or state.won is not None))
        for result in you.results:
            write = writer(game, "private/result", None, {"game": view, "you": you, "result": result})
            # A result that a later ruling changes is a new message.
            key = f"result of {(seat.former or [seat.name])[0]} from Night {result.night}: {result.text}"
            draft = Draft(key, f"Result from Night {result.night}", write, to=seat.name)
            found.append(Message(draft, seat, key in ticked or result.night + 1 < latest_dawn or state.over))
    return found


def _has_played(game: Game, seat: Seat) -> bool:
    posts = game.state.posts_by[seat]
    return bool(game.state.day and posts and posts[-1].author not in seat.former)
