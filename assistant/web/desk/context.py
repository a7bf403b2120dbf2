"""What the desk works with, and what it remembers between two requests."""

import hmac
import secrets
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from flask import current_app

from assistant.game.game import Game
from assistant.game.manage.putting_away import is_archived
from assistant.model.advice import Advice
from assistant.model.errors import InputError, MafiamodError
from assistant.model.plumbing.remembering import remembered
from assistant.watch.watcher import Watcher
from assistant.web.publish import Publisher, kept_fresh_in
from assistant.web.served_games import ServedGame, ServedGames, free_path

MOST_NOTICES = 200
PATIENCE_SECONDS = 8
"""A page waits this long for the forum. A longer reading goes on behind it."""
LOGIN_GAP_SECONDS = 3
"""The watcher logs in for itself, and SMF refuses a second login within two seconds."""


T = TypeVar("T")
Form = Mapping[str, str]


class Stale(InputError):
    def __init__(self) -> None:
        super().__init__("Nothing was changed: the game has moved on since that page was drawn. This is how it stands.")


def still_there(found: Iterable[T]) -> T:
    """The first of them. A form that names nothing which is on offer is out of date."""
    for each in found:
        return each
    raise Stale


@dataclass(frozen=True)
class Entered:
    """What the moderator typed and chose in a form, with what is needed to find that form again."""

    address: str
    identity: int
    names: frozenset[str]
    """Of all its fields."""
    changed: Mapping[str, Sequence[str]]
    """The values of each field that is not as it was drawn. A tick that was cleared has none."""
    place: Mapping[str, str]
    """The arguments of the address of its page."""
    is_secret: bool
    """Secrets were showing, so it is shown again only with them."""


@dataclass(frozen=True)
class Feedback:
    """What a form did, for the page that follows it."""

    words: str
    failed: bool = False
    secret: list[str] = field(default_factory=list)
    """Lines that are shown only on request."""
    lines: list[str] = field(default_factory=list)
    undo: str = ""
    """The game's stamp just after the ruling, if it can be taken back."""
    action: str = ""
    typed: Mapping[str, str] = field(default_factory=dict)
    """The fields that a button of the notice sends once more. After a success, those that the form must still show."""
    entered: Entered | None = None
    """What is put back into the form, so that it need not be typed again."""
    overridable: bool = False
    """It was refused only because it changes what has been posted."""
    insist: str = ""
    """The label of a button that sends `typed` once more."""

    @classmethod
    def of(cls, error: MafiamodError) -> "Feedback":
        return cls(Advice.of(error), failed=True)


@dataclass
class DeskContext:
    served: ServedGames
    watcher: Watcher
    folder: Path
    """Where new games are made."""
    tally: str
    """The address of the tally's list of games."""
    on_quit: Callable[[], None] | None = None
    token: str = field(default_factory=secrets.token_urlsafe)
    ruling: threading.Lock = field(default_factory=threading.Lock)
    """Held from checking a form's stamp until its ruling is written, so that a double click rules once."""
    secrets_pass: str = field(default_factory=lambda: secrets.token_hex(4))
    """In the address of each page that shows secrets."""
    _notices: dict[str, Feedback] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.folders = {self.folder.resolve()}
        """Those that have held a game, and so may hold removed ones."""
        for served_game in self.served.games.values():
            self.watch(served_game.path)

    def take_up(self, path: Path) -> ServedGame:
        self.watch(path)
        return self.served.add(path)

    def watch(self, path: Path) -> None:
        """Bring the watch into line with whether the game is archived, and whether it is published."""
        self.folders = self.folders | {path.resolve().parent}
        if is_archived(path):
            self.watcher.remove(path)
        else:
            folder = kept_fresh_in(path)
            self.watcher.publish_with(path, Publisher(folder) if folder else None)

    def free_path(self, title: str) -> Path:
        return free_path(self.folder, title, self.served.games)

    def hide_secrets(self) -> None:
        self.secrets_pass = secrets.token_hex(4)

    def digest(self, words: str) -> str:
        """Keyed, so that nobody can try guesses at a secret against an address or a page."""
        return hmac.new(self.token.encode(), words.encode(errors="replace"), "sha256").hexdigest()[:32]

    def stamp(self, game: Game) -> str:
        """Changes with each ruling and each phase. A form that was drawn under another stamp is out of date."""
        return self.digest(f"stamp {game.path} {game.state.phase} {_rulings_in_words(game)}")

    def read(self, path: Path) -> bool:
        """Have the thread read now, and say whether that is finished. An archived game's is left alone."""
        return is_archived(path) or self.patiently(lambda: self.watcher.poll(path))

    def patiently(self, read: Callable[[], object]) -> bool:
        """Whether it has finished. If not, it goes on behind the page."""
        reading = threading.Thread(target=read, daemon=True)
        reading.start()
        reading.join(PATIENCE_SECONDS)
        return not reading.is_alive()

    def keep(self, notice: Feedback) -> str:
        key = secrets.token_urlsafe(6)
        self._notices = dict([*list(self._notices.items())[-MOST_NOTICES:], (key, notice)])
        return key

    def notice(self, key: str) -> Feedback | None:
        return self._notices.get(key)


@remembered
def _rulings_in_words(game: Game) -> str:
    return str([event for event in game.file.events if not event.automatic])


def desk_context() -> DeskContext:
    found: DeskContext = current_app.extensions["desk_context"]
    return found
