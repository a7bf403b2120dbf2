"""Giving a ruling from the command line, and printing what it changed."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import click

from assistant.cli.common import game_command, post_option, post_or_now
from assistant.cli.printing import command_line
from assistant.cli.terminal import show
from assistant.game.drafts.agenda import due
from assistant.game.game import Game
from assistant.game.rulings.amending import Change, rule
from assistant.model.post import Post
from assistant.model.schema.events import Event, Ruling
from assistant.render.entries import describe_event


def ruling_command(build: Callable[..., Ruling]) -> click.Command:
    """A command from a function that returns the events to write. A `post: Post | None` comes from `--post`."""

    @functools.wraps(build)
    def ruled(game: Game, **arguments: Any) -> None:
        if "post" in arguments:
            arguments["post"] = post_or_now(game, arguments["post"])
        give(game, build(game, **arguments))

    if build.__annotations__.get("post") == Post | None:
        post_option(ruled)
    return game_command(ruled)


def give(game: Game, ruling: Sequence[Event]) -> Game:
    change = rule(game, ruling)
    report(change, "Ruled")
    return change.game


def report(change: Change, verb: str) -> None:
    for event in change.events:
        show(f"{verb}: {describe_event(event)}")
    lines, more = change.lines("  no longer: ", "  now:       ")
    for line in lines:
        show(line)
    if more:
        show(f"  and {more} more: {command_line(change.game, 'log')}")
    agenda = due(change.game)
    if ready := [draft.title for draft in agenda.drafts if not draft.optional]:
        show(f"Due: {'; '.join(ready)}. See: {command_line(change.game, 'due')}")
    for words in agenda.waiting:
        show(words)
