"""The files of one game's tally, the same whether they are served or published."""

import json
from datetime import UTC, datetime
from functools import cached_property

from assistant.game.game import Game
from assistant.game.loading.changes import is_live
from assistant.render.public import safe_url
from assistant.render.tally import public_state, tally_view
from assistant.render.wagons import StepView, every_step
from assistant.web.pages import asset, render_page

FORMAT = 1
JSON = "tally.json"
ASSETS = ("page.css", "page.js", "icon.svg")
FILES = (JSON, *ASSETS, "history.html", "index.html")
_TEMPLATES = {"index.html": "tally.html", "history.html": "history.html"}


class Site:
    """Its templates are handed views and never the game, so a game's own can leak nothing either."""

    def __init__(self, game: Game, at: int | None = None, *, served: bool = False) -> None:
        self._state = public_state(game.state, game.thread.posts, at)
        self.tally = tally_view(self._state)
        self._facts = {"thread": safe_url(game.thread.url), "at": at}
        self._hints = {"served": served, "saved": bool(game.file.thread) and not is_live(game.file)}
        self.templates = game.templates

    @cached_property
    def _steps(self) -> list[StepView]:
        return every_step(self._state)

    def file(self, name: str, read_at: datetime | None, *, built_in: bool = False) -> bytes:
        folder = None if built_in else self.templates
        read_at = read_at and read_at.astimezone(UTC).replace(microsecond=0)
        facts = {"format": FORMAT, "read_at": read_at, **self._facts, **vars(self.tally)}
        if name == JSON:
            text = json.dumps(facts, default=_plain)
        elif name in ASSETS:
            text = asset(name, folder)
        else:
            steps = {"steps": self._steps} if name == "history.html" else {}
            text = render_page(_TEMPLATES[name], facts | self._hints | steps, folder)
        return text.encode(errors="replace")


def _plain(value: object) -> object:
    return value.isoformat() if isinstance(value, datetime) else vars(value)
