"""The files of one game's tally, the same whether they are served or published."""

import json
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from assistant.game.game import Game
from assistant.game.loading.changes import is_live
from assistant.game.published import published
from assistant.model.numbering import as_keys
from assistant.public.game import safe_url
from assistant.public.views import PostView
from assistant.public.wagons import StepView
from assistant.web.pages import asset, render_page, time_ago

FORMAT = 1
JSON = "tally.json"
ASSETS = ("page.css", "page.js", "icon.svg")
FILES = (JSON, *ASSETS, "history.html", "index.html")
_TEMPLATES = {"index.html": "tally.html", "history.html": "history.html"}
_NO_TIME = datetime(1970, 1, 1, tzinfo=UTC)


class Site:
    """Its templates are handed views and never the game, so a game's own can leak nothing either."""

    def __init__(self, game: Game, at: int | None = None, *, served: bool = False) -> None:
        self._published = published(game, at)
        self.tally = self._published.tally
        self._facts = {"thread": safe_url(game.thread.url), "at": at}
        self._hints = {"served": served, "saved": bool(game.file.thread) and not is_live(game.file)}
        self._hints["several_threads"] = bool(game.file.threads)
        self.templates = game.templates
        self._drawn: dict[str, str] = {}

    @cached_property
    def _steps(self) -> list[StepView]:
        steps = self._published.steps
        del self._published  # A watch keeps its sites, and this holds every post.
        return steps

    def file(self, name: str, read_at: datetime | None, *, built_in: bool = False) -> bytes:
        folder = None if built_in else self.templates
        read_at = read_at and read_at.astimezone(UTC).replace(microsecond=0)
        if name == JSON:
            text = json.dumps(self._all_facts(read_at), default=_plain)
        elif name in ASSETS:
            text = asset(name, folder)
        elif folder or not read_at:
            text = self._page(name, read_at, folder)
        else:  # Our own pages show the time in one place, so a long game's need not be drawn again to renew it.
            self._drawn[name] = self._drawn.get(name) or self._page(name, _NO_TIME, None)
            text = self._drawn[name].replace(time_ago(_NO_TIME), time_ago(read_at), 1)
        return text.encode(errors="replace")

    def _all_facts(self, read_at: datetime | None) -> dict[str, object]:
        return {"format": FORMAT, "read_at": read_at, **self._facts, **vars(self.tally)}

    def _page(self, name: str, read_at: datetime | None, folder: Path | None) -> str:
        steps = {"steps": self._steps} if name == "history.html" else {}
        return render_page(_TEMPLATES[name], self._all_facts(read_at) | self._hints | steps, folder)


def _plain(value: object) -> object:
    if isinstance(value, PostView):
        return vars(value) | as_keys(value.number, "number")
    return value.isoformat() if isinstance(value, datetime) else vars(value)
