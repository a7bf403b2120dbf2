"""A Flask application with what both of ours need: the headers, the assets and plain error pages."""

from collections.abc import Collection
from pathlib import PurePath

from flask import Flask, Response
from werkzeug.exceptions import HTTPException

from assistant.web.pages import HEADERS, TYPES, asset, render_page

_WORDS = {
    404: "There is no such page here. The game may be served under another name.",
    413: "That is more text than a form here takes. Go back, and shorten it.",
    500: "That is a fault in mafiamod, and its window has the details. Your game is safe.",
}


def html(text: str, status: int = 200) -> Response:
    return Response(text.encode(errors="replace"), status, content_type=TYPES[".html"])


def new_app(name: str, assets: Collection[str]) -> Flask:
    app = Flask(name, static_folder=None, template_folder=None)

    def send_asset(name: str) -> Response:
        return Response(asset(name), content_type=TYPES[PurePath(name).suffix])

    for each in assets:
        app.add_url_rule(f"/{each}", "asset", send_asset, defaults={"name": each})

    @app.after_request
    def add_headers(reply: Response) -> Response:
        reply.headers.extend(HEADERS)
        return reply

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        status = error.code or 500
        words = _WORDS.get(status, error.description)
        return html(render_page("message.html", {"heading": error.name.capitalize(), "words": words}), status)

    return app
