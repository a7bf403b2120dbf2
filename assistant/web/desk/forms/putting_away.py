"""The desk's forms for archiving a game, removing it, and bringing it back."""

from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response

from assistant.game.manage import putting_away
from assistant.gamefile.load import load
from assistant.model.errors import InputError, MafiamodError
from assistant.web.desk.context import Feedback, Form, desk_context
from assistant.web.served_games import ServedGame

routes = Blueprint("removed", __name__)


class Removed(NamedTuple):
    key: str
    title: str
    path: Path


def title_of(path: Path) -> str:
    try:
        return load(path).title
    except MafiamodError:
        return path.stem


def removed_games() -> list[Removed]:
    context = desk_context()
    paths = [path for folder in sorted(context.folders) for path in putting_away.removed_from(folder)]
    # A folder's number is used again, so an old page's button must not fit the next game in it.
    return [
        Removed(context.digest(f"removed {path} {path.stat().st_ctime_ns}"), title_of(path), path) for path in paths
    ]


def archive(served_game: ServedGame, form: Form) -> Feedback:
    putting_away.set_archived(served_game.path, True)
    desk_context().watch(served_game.path)
    return Feedback("The game is archived.")


def unarchive(served_game: ServedGame, form: Form) -> Feedback:
    putting_away.set_archived(served_game.path, False)
    desk_context().watch(served_game.path)
    desk_context().read(served_game.path)
    return Feedback("The game is back, and its thread is watched again.")


def remove(served_game: ServedGame, form: Form) -> Feedback:
    context, title = desk_context(), title_of(served_game.path)
    with context.ruling:
        if served_game in context.served.games.values():  # Not after a double click.
            context.served.remove(served_game)
            context.watcher.remove(served_game.path)
            try:
                putting_away.remove(served_game.path)
            except MafiamodError:
                context.take_up(served_game.path)
                raise
    return Feedback(f"“{title}” is removed. It can be brought back from “Removed games”, below.")


@routes.post("/removed/<any(back, delete):action>")
def change(action: str) -> Response:
    context = desk_context()
    try:
        with context.ruling:
            game = next((each for each in removed_games() if each.key == request.form["game"]), None)
            if game is None:
                raise InputError("Nothing was changed: that game is no longer among the removed ones.")
            notice = _bring_back(game) if action == "back" else _delete(game)
    except MafiamodError as error:
        notice = Feedback.of(error)
    return redirect(url_for("show.games", said=context.keep(notice)), 303)


def _bring_back(game: Removed) -> Feedback:
    desk_context().take_up(putting_away.bring_back(game.path))
    return Feedback(f"“{game.title}” is back.")


def _delete(game: Removed) -> Feedback:
    if "sure" not in request.form:
        raise InputError("Nothing was deleted. Tick the box to say that you mean it.")
    putting_away.delete(game.path)
    return Feedback(f"“{game.title}” is deleted.")
