"""The players' application. It has no desk route, changes nothing, and knows no watcher that could ask the forum."""

import gzip
import hashlib
import threading
from collections.abc import Callable
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

from flask import Flask, Response, abort, request

from assistant.game.game import Game
from assistant.game.published import post_asked_for, published
from assistant.model.errors import InputError
from assistant.model.numbering import read_label
from assistant.web.pages import TYPES, render_page
from assistant.web.replies import html, new_app
from assistant.web.served_games import ServedGame, ServedGames
from assistant.web.site import ASSETS, FILES, JSON, Site

FRESH_SECONDS = 0.5
"""A crowd of readers costs one look at the game's files this often."""
MOST_KEPT = 32
"""Answers for each game. Past it, the oldest "as of a post" is worked out again when it is asked for."""


class ServedFile(NamedTuple):
    game: Game
    body: bytes
    zipped: bytes
    tag: str


class _ServedFiles:
    """One game's files, made once for all who ask until the game changes."""

    def __init__(self, served_game: ServedGame, say: Callable[[str], None]) -> None:
        self._served, self._say = served_game, say
        self._kept: dict[tuple[str, int | None], ServedFile] = {}
        self._present: tuple[Game, Site] | None = None
        self._complaint = ""
        # The past has a lock of its own, so that a reader who walks through it holds up no reader of the present.
        self._locks = threading.Lock(), threading.Lock()

    def get(self, name: str, at: int | None) -> ServedFile:
        game = self._served.for_players(FRESH_SECONDS)
        if game is None:
            abort(503, "This game's thread has not been read yet. Try again in a minute, or ask the moderator.")
        at = None if at is None else post_asked_for(game, at)
        if answer := self._still_good((name, at), game):
            return answer
        with self._locks[at is None]:
            if answer := self._still_good((name, at), game):
                return answer
            body = self._file(self._site(game, at), name, game.thread.read_at)
            answer = ServedFile(game, body, gzip.compress(body, mtime=0), f'W/"{hashlib.sha256(body).hexdigest()}"')
            kept = [(key, old) for key, old in self._kept.items() if old.game is game]
            self._kept = dict([*sorted(kept, key=lambda each: each[0][1] is None)[-MOST_KEPT:], ((name, at), answer)])
        return answer

    def _still_good(self, key: tuple[str, int | None], game: Game) -> ServedFile | None:
        answer = self._kept.get(key)
        return answer if answer and answer.game is game else None

    def _site(self, game: Game, at: int | None) -> Site:
        if at is not None:
            return Site(game, at, served=True)
        if not self._present or self._present[0] is not game:
            self._present = game, Site(game, served=True)
        return self._present[1]

    def _file(self, site: Site, name: str, read_at: datetime | None) -> bytes:
        try:
            return site.file(name, read_at)
        except InputError as error:  # The players get our page, and only the moderator hears why.
            if str(error) != self._complaint:
                self._complaint = str(error)
                self._say(self._complaint)
            return site.file(name, read_at, built_in=True)


def tally_app(served: ServedGames, say: Callable[[str], None]) -> Flask:
    app = new_app("tally", ASSETS)
    answers: dict[ServedGame, _ServedFiles] = {}

    @app.get("/")
    def games() -> Response:
        found = {name: game for name, each in served.games.items() if (game := each.for_players(FRESH_SECONDS))}
        views = {name: published(game).game for name, game in found.items()}
        return html(render_page("games.html", {"games": views}))

    @app.get("/<game>/")
    @app.get("/<game>/<name>")
    def file(game: str, name: str = "index.html") -> Response:
        served_game = served.games.get(game)
        if served_game is None or name not in FILES:
            abort(404)
        own = answers.get(served_game) or answers.setdefault(served_game, _ServedFiles(served_game, say))
        answer = own.get(name, _post_asked_for() if name in ("index.html", JSON) else None)
        headers = {"ETag": answer.tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        if request.headers.get("If-None-Match") == answer.tag:
            return Response(status=304, headers=headers)
        zipped = request.accept_encodings["gzip"] > 0
        headers |= {"Content-Encoding": "gzip"} if zipped else {}
        return Response(
            answer.zipped if zipped else answer.body, 200, headers, content_type=TYPES[PurePath(name).suffix]
        )

    return app


def _post_asked_for() -> int | None:
    typed = request.args.get("at", "").strip().removeprefix("#") if request.query_string else ""
    if typed and read_label(typed) is None:
        abort(400, "Give the number of a post, such as 120.")
    return read_label(typed)
