"""The log: all that happened in a game, in order. `docs/programs.md` describes each type of entry."""

from typing import Any, NamedTuple

from assistant.model.numbering import as_keys


class Entry(NamedTuple):
    post: int
    type: str
    id: str | None
    """The forum's id of the post, where it exists."""
    keys: dict[str, Any]

    def as_dict(self) -> dict[str, Any]:
        entry = {**as_keys(self.post, "post"), "type": self.type, **self.keys}
        return entry if self.id is None else {**entry, "id": self.id}
