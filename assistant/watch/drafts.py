"""The drafts that are due, as files beside the game file: public and private apart, and no others."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from assistant.game.drafts.agenda import Agenda
from assistant.game.game import Game
from assistant.model.advice import Advice, Cure
from assistant.model.errors import StorageError
from assistant.model.plumbing.atomic_write import clear_leftovers, cure_for, patiently, replace_file
from assistant.render.public import moment_text
from assistant.store.database import beside

_OURS = re.compile(r"\d\d+ .*\.draft\.txt(\.new)?")
_UNSAFE = re.compile(r"[^\w .,()-]+")
_TITLE_BYTES = 120


def folder_of(game: Path) -> Path:
    return beside(game, "-drafts")


def write_drafts(game: Game, agenda: Agenda) -> None:
    """Each name says how far the thread had been read, since the files outlive the watch that wrote them."""
    folder, last = folder_of(game.path), game.state.last_post
    as_of = f", as of post {last.number}" if last else ""
    public = [(draft.title, draft.text) for draft in agenda.drafts]
    private = [(f"to {(draft.to or '')[:30]} - {draft.title}", draft.text) for draft in agenda.unsent]
    about = [
        f"Drafted on {moment_text(game.clock.now().astimezone(game.file.zone))}{as_of}.",
        "These files are replaced while `mafiamod watch` runs. If it has stopped, use `mafiamod due` instead.",
        *agenda.waiting,
    ]
    try:
        if public or private or folder.exists():
            _make(folder)
            _mirror(folder / "public", public, as_of)
            _mirror(folder / "private", private, "")
            clear_leftovers(folder, "about.txt".__eq__)
            _write(folder / "about.txt", "\n".join(about))
    except OSError as error:
        fact = f"{folder}: The drafts could not be written ({error.strerror}). {cure_for(error)}."
        raise StorageError(Advice(fact, Cure.ONLY_DRAFTS)) from None


def withdraw_drafts(game: Path) -> None:
    """For when we can no longer tell what is due."""
    for kind in ("public", "private"):
        with suppress(OSError):
            _mirror(folder_of(game) / kind, [], "")


def _mirror(folder: Path, drafts: list[tuple[str, str]], as_of: str) -> None:
    """The stale ones go first, so that a full disk leaves none of them behind."""
    files = {f"{number:02} {_safe(title)}{as_of}.draft.txt": text for number, (title, text) in enumerate(drafts, 1)}
    clear_leftovers(folder, _OURS.fullmatch)
    for path in list(folder.iterdir()) if folder.is_dir() else []:
        if _OURS.fullmatch(path.name) and not (path.name in files and _holds(path, files[path.name])):
            patiently(partial(path.unlink, missing_ok=True))
    for name, text in files.items():
        _make(folder)
        if not (folder / name).exists():
            _write(folder / name, text)


def _safe(title: str) -> str:
    """A title holds players' names, which may be anything."""
    return _UNSAFE.sub("_", title).encode()[:_TITLE_BYTES].decode(errors="ignore")


def _holds(path: Path, text: str) -> bool:
    return path.read_text("utf-8", errors="replace") == f"{text}\n"


def _make(folder: Path) -> None:
    """A public draft is a secret too, until it is posted."""
    folder.mkdir(mode=0o700, exist_ok=True)


def _write(path: Path, text: str) -> None:
    """In one step, so that half a draft is never there to be pasted."""
    replace_file(path, f"{text}\n".replace("\n", os.linesep).encode(errors="replace"), private=True)
