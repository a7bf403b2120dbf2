import click

from assistant.cli.common import takes_game
from assistant.cli.terminal import show
from assistant.game.drafts.audit import Audit, audits
from assistant.game.drafts.counts import change_view
from assistant.game.drafts.seatless import counted_without_a_seat
from assistant.game.game import Game
from assistant.model.text import counted


@click.command()
@takes_game
def check(game: Game) -> None:
    """Compare the moderators' posted counts with the thread.

    It changes nothing. Where the posted count is right, rule on the post that is named; where it is wrong,
    `mafiamod correction` drafts the post that says so.

    \b
    Example:
      mafiamod check game.toml
    """
    show("\n".join(disagreements(audits(game.state))))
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
