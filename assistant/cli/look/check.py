from dataclasses import replace

import click

from assistant.cli.common import game_command, override_option
from assistant.cli.printing import command_line
from assistant.cli.terminal import show
from assistant.game.drafts.audit import Audit, audits
from assistant.game.drafts.counts import change_view
from assistant.game.drafts.seatless import counted_without_a_seat
from assistant.game.game import Game
from assistant.game.learning.offer import better_rules, take
from assistant.gamefile.load import load
from assistant.model.errors import InputError
from assistant.model.text import counted


@game_command
@click.option("--apply", is_flag=True, help="Change to the house rules that fit the counts better.")
@override_option
def check(game: Game, apply: bool, override: bool) -> None:
    """Compare the moderators' posted counts with the thread.

    Where the posted count is right, rule on the post that is named; where it is wrong, `mafiamod correction` drafts
    the post that says so. Other house rules are tried against the counts too. Only --apply changes anything.

    $ mafiamod check game.toml
    """
    offer = better_rules(game)
    if apply:
        if offer is None:
            raise InputError("No other house rules fit the posted counts better, so nothing was changed.")
        take(game, offer, override)
        show("\n".join(f"{key}: {value}" for key, value in offer.settings.items()))
        game, offer = replace(game, file=load(game.path)), None
    show("\n".join(disagreements(audits(game.state))))
    if offer:
        show("\n".join([*offer.reasons, f"To count that way: {command_line(game, 'check', '--apply')}"]))
    for each in counted_without_a_seat(game.state):
        show(each.advice())


def disagreements(found: list[Audit]) -> list[str]:
    lines = []
    wrong = [audit for audit in found if audit.differences]
    for audit in wrong:
        lines.append(f"The count in post {audit.post.number} (Day {audit.day}):")
        for change in map(change_view, audit.differences):
            post = change.post
            why = f"see post {post.number} {post.url or ''}".strip() if post else "nothing of theirs counted that day"
            lines.append(f"  {change.voter} is listed {change.listed}; the thread has them {change.actual} ({why}).")
    return [*lines, f"{counted(len(found), 'count')} found, and {len(wrong)} with a difference."]
