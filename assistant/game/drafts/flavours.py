"""The flavour that is typed at the desk is kept in the game's store, so that it outlasts the desk."""

from pathlib import Path

from assistant.game.drafts.draft import Draft
from assistant.store.database import Store, mark_of

MOST_KEPT = 300
_MARK = "flavours"


def name_of(draft: Draft) -> str:
    """Not its key: a dawn keeps its story when the night is ruled otherwise."""
    return draft.heading


def kept(path: Path) -> dict[str, str]:
    """By the name of each draft."""
    return dict(mark_of(path, _MARK) or {})


def keep(path: Path, name: str, flavour: str) -> None:
    others = [each for each in kept(path).items() if each[0] != name]
    newest = [(name, flavour)] if flavour.strip() else []
    Store(path).set_mark(_MARK, dict([*others, *newest][-MOST_KEPT:]))
