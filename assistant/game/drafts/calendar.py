"""The drafts that tell of the calendar: a Night 0, and a deadline that has been set or moved."""

from dataclasses import replace
from datetime import UTC

from assistant.game.drafts.draft import Draft, public_draft
from assistant.game.game import Game
from assistant.model.marker import Marker
from assistant.reading.html.markup import plain_lines
from assistant.render.public import deadline_view, game_view
from assistant.rules.day.moderators import COUNTS
from assistant.rules.records import OUTCOMES
from assistant.rules.state import State

_SHOW_THE_DEADLINE = (*COUNTS, *OUTCOMES, "dawn", "prod")


def night_zero(game: Game) -> list[Draft]:
    state = game.state
    if state.day or state.in_night_zero or state.fortress or not (state.rules.opens_at_night and game.file.thread):
        return []
    draft = public_draft(game, "night_zero", "Start of Night 0", Marker("night-zero"), game=game_view(state))
    return [replace(draft, acts=True)]


def new_deadline(game: Game) -> list[Draft]:
    """Due until the thread has been shown it. Telling a phase's first deadline is optional."""
    state, deadline = game.state, game.state.deadline
    if not (deadline.moved or deadline.set_for_now) or (deadline.at and deadline.at <= game.clock.now()):
        return []
    marker = Marker(
        "deadline", subject=f"{deadline.at.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if deadline.at else "paused"
    )
    if _is_told(state, marker) or not (state.day or state.in_night_zero):
        return []
    title = "The deadline is paused" if deadline.paused else "A new deadline" if deadline.moved else "The deadline"
    draft = public_draft(game, "deadline", title, marker, game=game_view(state), title=title)
    return [replace(draft, optional=not deadline.moved)]


def _is_told(state: State, marker: Marker) -> bool:
    """A deadline that was entered at an earlier post may be newer than the counts since, so those must show it."""
    since = [each for each in state.pasted if each.place.number >= (state.deadline.set_at or 0)]
    if [each.marker.label for each in since if each.marker.kind == "deadline"][-1:] == [marker.label]:
        return True
    showing = [each.place.post for each in since if each.marker.kind in _SHOW_THE_DEADLINE]
    if not showing or state.deadline.set_for_now:
        return bool(showing)
    view, last = deadline_view(state), showing[-1]
    return bool(
        view and last and any(line.startswith(f"Deadline: {view.text}") for line in plain_lines(last.last_html))
    )
