"""Whether a new value can work, which its type alone does not show. A game file that has such a value still opens."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from assistant.forums.sources.any_source import find_path, is_url
from assistant.game.loading.source import open_game
from assistant.model.advice import Advice
from assistant.model.errors import InputError, MafiamodError
from assistant.model.schema.gamefile import SETTINGS, GameFile
from assistant.model.schema.setting import Holds
from assistant.model.text import unwrapped

_WHOLE_LINK = "Copy the whole link from your browser, starting with https://"


def check_settings(path: Path, file: GameFile, names: Iterable[str]) -> None:
    for setting in (SETTINGS[name] for name in names):
        value = setting.value_in(file)
        if value and setting.holds and (fault := _FAULTS[setting.holds](path, value)):
            raise InputError(Advice(f"Nothing was saved. {setting.description}: {fault}", where=path))


def _link(path: Path, link: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(link)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in link:
            return ""
    return f"that is no link. {_WHOLE_LINK}"


def source_fault(path: Path, source: str) -> str:
    if is_url(source):
        return _link(path, unwrapped(source))
    if source.endswith(".jsonl"):  # A program may write its posts file later.
        return ""
    with suppress(MafiamodError):
        find_path(source, path.parent)
        return ""
    return f"that is no link, and there is no such file or folder. {_WHOLE_LINK}"


def _on_disk(kind: str, is_one: Callable[[Path], bool]) -> Callable[[Path, str], str]:
    def fault(path: Path, typed: str) -> str:
        with suppress(OSError, RuntimeError, ValueError):
            if is_one(path.parent / Path(typed.replace("\\", "/")).expanduser()):
                return ""
        return f'there is no {kind} "{typed}". Give its whole path, or its path from {path.parent.resolve()}.'

    return fault


def _colour(path: Path, colour: str) -> str:
    import webcolors

    with suppress(ValueError):
        if colour.startswith("#") or webcolors.name_to_hex(colour):
            return ""
    return f'"{colour}" is no colour. Give a name such as "green", or a code such as "#1f5fa8".'


def _post(path: Path, number: int) -> str:
    """A thread that has not been read yet may have any post."""
    with suppress(MafiamodError):
        posts = open_game(path, offline=True).thread.posts
        if posts and number > posts[-1].number:
            return f"the thread has been read to post {posts[-1].number}, so there is no post {number} yet."
    return ""


_FAULTS: dict[Holds, Callable[[Path, Any], str]] = {
    "link": _link,
    "source": source_fault,
    "file": _on_disk("file", Path.is_file),
    "folder": _on_disk("folder", Path.is_dir),
    "colour": _colour,
    "post": _post,
}
