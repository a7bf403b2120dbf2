"""The moderator's application."""

from flask import Flask, Response

from assistant.web.desk import changing, making, quitting, showing
from assistant.web.desk.context import DeskContext
from assistant.web.desk.forms import putting_away
from assistant.web.desk.guard import guard
from assistant.web.desk.secrecy import settle_secrets
from assistant.web.replies import new_app
from assistant.web.site import ASSETS

MAX_FORM_BYTES = 1_000_000


def desk_app(context: DeskContext) -> Flask:
    app = new_app("desk", (*ASSETS, "desk/desk.css", "desk/desk.js"))
    app.extensions["desk_context"] = context
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES
    app.before_request(guard)
    app.before_request(settle_secrets)
    for part in (showing, changing, making, putting_away, quitting):
        app.register_blueprint(part.routes)

    @app.after_request
    def keep_nothing(reply: Response) -> Response:
        reply.headers["Cache-Control"] = "no-store"
        return reply

    return app
