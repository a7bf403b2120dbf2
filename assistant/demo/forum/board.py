"""The fake forum's one thread and its members: the state, and the words that its parts share."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import NamedTuple

from assistant.model.clock import Clock

TOPIC = 12


class Request(NamedTuple):
    method: str
    path: str
    """With its query."""
    headers: dict[str, str]
    """By their names in lower case."""
    form: dict[str, str]
    at: datetime


class Reply(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()


@dataclass
class FakePost:
    id: str
    author: str
    author_id: int
    time: datetime
    typed: str
    serial: int
    """From 1, and never changed by a deletion: Discourse's number."""
    html: str | None = None
    """Made when first shown."""


@dataclass
class Session:
    member: str | None = None
    form_made: datetime | None = None


@dataclass
class Board:
    engine: str
    title: str
    clock: Clock
    zone: tzinfo
    page_size: int
    origin: str = ""
    posts: list[FakePost] = field(default_factory=list)
    accounts: dict[str, str] = field(default_factory=dict)
    sessions: dict[str, Session] = field(default_factory=dict)
    wrong_passwords: int = 0

    def position(self, post_id: str | None) -> int | None:
        return next((at for at in reversed(range(len(self.posts))) if self.posts[at].id == post_id), None)
