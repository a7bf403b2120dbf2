import click

from assistant.cli.common import copy_option, flavour_option, game_command, pick
from assistant.cli.printing import command_line, flag_lines, print_draft, warn_of_doubts
from assistant.cli.rulings.offers import read_topics
from assistant.cli.terminal import say, show
from assistant.game.drafts import agenda as agendas
from assistant.game.drafts.first_post import outdated
from assistant.game.game import Game
from assistant.model.text import counted


@game_command
@click.option("--draft", "number", type=int, metavar="N", help="Only the Nth of the drafts that are due.")
@flavour_option
@copy_option
def due(game: Game, number: int | None, flavour: str, copy: bool) -> None:
    """Print the public posts that are due now.

    A flip, a dawn, the game's end, a correction or a fresh count. Paste each into the thread with its last line, by
    which it is recognised. --flavour and --copy apply to one draft: the first that the game waits for, or --draft.

    $ mafiamod due game.toml --flavour "The crowd has spoken." --copy
    """
    read_topics(game)
    agenda = agendas.due(game)
    drafts = agenda.drafts if number is None else [pick(agenda.drafts, number)]
    main = next((draft for draft in drafts if not draft.optional), drafts[0] if drafts else None)
    for draft in drafts:
        if draft is not drafts[0]:
            show()
        which = f"Draft {agenda.drafts.index(draft) + 1} of {len(agenda.drafts)}. "
        print_draft(draft, copy and draft is main, flavour if draft is main else "", which)
    for line in agenda.waiting + agenda.withheld + [line for flag in agenda.holds for line in flag_lines(game, flag)]:
        say(line)
    if agenda.orders:
        say(f"To see what was sent: {command_line(game, 'action')}")
    if agenda.unsent:
        say(f"{counted(len(agenda.unsent), 'private message')} to send: {command_line(game, 'messages')}")
    if not (drafts or agenda.waiting or agenda.unsent or agenda.withheld):
        say("Nothing is due.")
    if stale := outdated(game):
        say(f"{stale} To paste over it: {command_line(game, 'opening')}")
    if not agenda.holds:
        warn_of_doubts(game)
