"""Stopping the program from the desk, for those who have no window of it, or do not know Ctrl+C."""

import threading

from flask import Blueprint, abort
from werkzeug.wrappers import Response

from assistant.web.desk.context import desk_context
from assistant.web.desk.showing import desk_page

GRACE_SECONDS = 1.0
"""For the browser to fetch the last page's styles."""

routes = Blueprint("quit", __name__)


@routes.post("/quit")
def stop() -> Response:
    timer = threading.Timer(GRACE_SECONDS, desk_context().on_quit or abort(404))
    timer.daemon = True
    timer.start()
    return desk_page("stopped")
