"""Bringing a game to the desk: a new one, or one that is already under way."""

from collections.abc import Callable, Mapping
from pathlib import Path

from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response

from assistant.forums import is_url, read_source
from assistant.forums.errors import LoginFailed, LoginRequired, Missing
from assistant.game.manage.new import new_game, seats_of
from assistant.game.manage.signups import read_list, read_signups
from assistant.model.errors import InputError, MafiamodError
from assistant.model.gamefile import DIALECT_MENU
from assistant.web.desk import taking_over
from assistant.web.desk.context import Feedback, desk_context
from assistant.web.desk.cures import in_desk_words
from assistant.web.desk.showing import desk_page

routes = Blueprint("make", __name__)
Form = Mapping[str, str]


@routes.route("/new", methods=["GET", "POST"])
def new() -> Response:
    return _form("new", _deal)


@routes.route("/adopt", methods=["GET", "POST"])
def adopt() -> Response:
    return _form("adopt", taking_over.take_over, taking_over.as_before(request.args.get("again", "")))


def _form(template: str, make: Callable[[Form], tuple[Path, Feedback]], given: Form | None = None) -> Response:
    problem, wants_login = "", False
    if request.method == "POST":
        try:
            path, notice = make(request.form)
        except MafiamodError as error:
            problem, wants_login = in_desk_words(error), _wants_login(error)
        else:
            served_game = desk_context().take_up(path)
            desk_context().read(path)
            return redirect(url_for("show.now", name=served_game.name, said=desk_context().keep(notice)), 303)
    first = not desk_context().served.games
    status = 400 if problem else 200
    typed = request.form or given or {}
    return desk_page(
        template, status, typed=typed, problem=problem, wants_login=wants_login, forums=DIALECT_MENU, first=first
    )


def _wants_login(error: MafiamodError) -> bool:
    return isinstance(error, LoginRequired | LoginFailed) or (isinstance(error, Missing) and error.may_be_private)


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
    path = desk_context().free_path(settings["title"])
    file = new_game(
        path, form["setup"], moderators, signups.players, settings={**settings, "replacements": signups.replacements}
    )
    return path, Feedback("The game is made, and the roles are dealt." if file.players[0].role else "The game is made.")
