"""One file for each engine that the fake forum plays, named like the file that reads it."""

from importlib import import_module

from assistant.demo.forum.board import StandIn
from assistant.model.forums import FORUMS

STAND_INS: dict[str, StandIn] = {}
for _forum in FORUMS.values():
    STAND_INS |= import_module(f"{__name__}.{_forum.engine}").STAND_INS
