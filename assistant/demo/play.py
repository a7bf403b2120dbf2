"""A scripted game, played on the fake forum through the real scraper, scheduler, rules and templates."""

import queue
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from assistant.demo.forum import FakeForum
from assistant.game.drafts import announcements, counts
from assistant.game.drafts.agenda import due
from assistant.game.drafts.draft import Draft
from assistant.game.game import Game
from assistant.game.rulings import fortress, nights
from assistant.game.rulings.amending import rule
from assistant.game.rulings.flags import choices, open_flags
from assistant.gamefile.load import load, loads
from assistant.gamefile.write import create, dumps
from assistant.model.errors import ThreadError
from assistant.model.post import Thread
from assistant.watch.watcher import Watcher

ENGINES = {"guardians": "mafiascum", "wheel": "smf21", "standard": "phpbb", "newd3": "xenforo"}
POLL_SECONDS = 0.2
PATIENCE_SECONDS = 20


class Play:
    """The players' lines come from a script; the moderator's posts are whatever the assistant drafts."""

    def __init__(self, setup: str, folder: Path, forum: FakeForum, say: Callable[[str], None]) -> None:
        self.forum, self.say = forum, say
        self.path = folder / f"{setup}.toml"
        self._script = (files("assistant.fixtures") / setup / "script.txt").read_text(encoding="utf-8")
        example = loads((files("assistant.config") / f"{setup}.toml").read_text(encoding="utf-8"), f"{setup}.toml")
        dialect = forum.engine.rstrip("0123456789")
        self._file = example.model_copy(update={"thread": forum.url, "dialect": dialect, "events": ()})
        create(self.path, dumps(self._file))
        self._polled: queue.SimpleQueue[Game] = queue.SimpleQueue()
        self.watcher = Watcher([self.path], every=POLL_SECONDS, say=self._alert, warn=say, after_poll=self._polled.put)

    def _alert(self, line: str) -> None:
        """The watcher also prints each draft, which the demo shows when it is pasted."""
        news = line.splitlines()[0].removeprefix(f"{self._file.title}: ")
        if news.startswith("Post "):
            self.say(f"  [watcher] {news}")

    def open(self) -> Draft:
        """Start the thread."""
        draft = announcements.opening(Game(self.path, self._file, Thread([])))
        self.forum.post(self._file.moderators[0], draft.text)
        return draft

    def run(self, show: Callable[[str], None], pause: float = 0) -> Game:
        """Play the script to its end. Every pasted post goes to `show`; nothing private goes anywhere."""
        for line in self._script.splitlines():
            if line.startswith("@"):
                verb, _, rest = line[2:].partition(" ")
                for text in self._turn(verb, rest):
                    show(text)
                    self.forum.post(self._file.moderators[0], text)
            elif not line.startswith("#"):
                self.say(line)
                author, _, text = line.partition(": ")
                self.forum.post(author, text)
            time.sleep(pause)
        return self._caught_up()

    def _caught_up(self) -> Game:
        """The game, once the scheduler has seen the forum's last post and the last ruling."""
        give_up = time.monotonic() + PATIENCE_SECONDS
        with suppress(queue.Empty):
            while (left := give_up - time.monotonic()) > 0:
                game = self._polled.get(timeout=left)
                if len(game.thread.posts) == len(self.forum.posts) and game.file == load(self.path):
                    return game
        raise ThreadError(f"The demo's forum at {self.forum.url} could not be read. Check that no firewall blocks it.")

    def _turn(self, verb: str, rest: str) -> list[str]:
        game = self._caught_up()
        if verb == "count":
            return [counts.count(game).text]
        if verb == "paste":
            drafts = [draft for draft in due(game).drafts if not draft.optional]
            return [draft.write(rest if draft is drafts[-1] else "") for draft in drafts]
        if verb == "rule":
            for flag in open_flags(game)[-1:]:  # A visitor at the desk may have been quicker.
                choice = next(choice for choice in choices(game, flag) if choice.label.startswith(rest))
                self.say(f"  The moderator rules on post {flag.place.number}: {choice.label}.")
                rule(game, choice.events)
            return []
        self.say(f"  The moderator enters what came in private: mafiamod {verb} ...")
        if verb == "swap":
            one, other = rest.split(", ")
            rule(game, fortress.swap(game, one, other))
        elif verb == "confirm":
            rule(game, fortress.confirm(game, rest))
        else:
            night = game.state.day
            rule(game, nights.enter(game, night, *nights.understand(game, night, rest)))
        return []


@contextmanager
def staged(setup: str, folder: Path, say: Callable[[str], None], show: Callable[[str], None]) -> Iterator[Play]:
    """A game whose opening post is up and whose watcher is running."""
    with FakeForum(ENGINES[setup], page_size=10) as forum:
        play = Play(setup, folder, forum, say)
        show(play.open().text)
        play.watcher.start()
        try:
            yield play
        finally:
            play.watcher.stop()
