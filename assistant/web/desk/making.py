"""Bringing a game to the desk: a new one, or one that is already under way."""

from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response

from assistant.forums import is_url, read_source
from assistant.game.manage import adopting
from assistant.game.manage.new import new_game, seats_of
from assistant.game.manage.signups import read_list, read_signups
from assistant.gamefile.write import create
from assistant.model.errors import InputError, MafiamodError
from assistant.model.gamefile import DIALECT_MENU
from assistant.web.desk.context import Feedback, desk_context
from assistant.web.desk.cures import in_desk_words
from assistant.web.desk.showing import desk_page
from assistant.web.served_games import slug

routes = Blueprint("make", __name__)
Form = Mapping[str, str]


@routes.route("/new", methods=["GET", "POST"])
def new() -> Response:
    return _form("new", _deal)


@routes.route("/adopt", methods=["GET", "POST"])
def adopt() -> Response:
    return _form("adopt", _adopt)


def _form(template: str, make: Callable[[Form], tuple[Path, Feedback]]) -> Response:
    problem = ""
    if request.method == "POST":
        try:
            path, notice = make(request.form)
        except MafiamodError as error:
            problem = in_desk_words(error)
        else:
            served_game = desk_context().served.add(path)
            desk_context().read(path)
            return redirect(url_for("show.now", name=served_game.name, said=desk_context().keep(notice)), 303)
    first = not desk_context().served.games
    status = 400 if problem else 200
    return desk_page(template, status, typed=request.form, problem=problem, forums=DIALECT_MENU, first=first)


def _free_path(title: str) -> Path:
    """Under a name that no game has had here: the store of a deleted one may still be there."""
    names = (slug(title) + (f"-{number}" if number > 1 else "") for number in count(1))
    taken = {
        path.name.partition(".")[0] for path in desk_context().folder.glob("*")
    } | desk_context().served.games.keys()
    return desk_context().folder / f"{next(name for name in names if name not in taken)}.toml"


def _deal(form: Form) -> tuple[Path, Feedback]:
    moderators, pasted = read_list(form["moderators"]).players, form["players"].strip()
    if not moderators:
        raise InputError("Give your name on the forum, so that your posts are known as the moderator's.")
    settings = {key: form.get(key, "").strip() for key in ("title", "thread", "dialect")}
    if is_url(pasted):
        thread = read_source(pasted)
        signups = read_signups(thread, moderators, seats_of(form["setup"]))
        settings["dialect"] = settings["dialect"] or ("" if settings["thread"] else thread.dialect or "")
    else:
        signups = read_list(pasted)
    path = _free_path(settings["title"])
    file = new_game(
        path, form["setup"], moderators, signups.players, settings={**settings, "replacements": signups.replacements}
    )
    return path, Feedback("The game is made, and the roles are dealt." if file.players[0].role else "The game is made.")


def _adopt(form: Form) -> tuple[Path, Feedback]:
    adoption = adopting.preview(
        form["thread"].strip(),
        _free_path(""),
        moderators=read_list(form.get("moderators", "")).players,
        players=read_list(form.get("players", "")).players,
        setup=form.get("setup") or None,
    )
    path = _free_path(adoption.game.file.title)
    create(path, adoption.text)
    lines = [*adoption.assumed, *(f"Unsure: {in_desk_words(doubt)}" for doubt in adoption.doubts)]
    return path, Feedback(
        "The game is worked out from its thread. Please check this:", bool(adoption.doubts), lines=lines
    )
