from dataclasses import replace

import click

from assistant.cli.common import copy_option, flavour_option, game_command, pick
from assistant.cli.printing import command_line, print_draft
from assistant.cli.rulings.offers import read_topics
from assistant.cli.terminal import say, show
from assistant.game.drafts.agenda import due
from assistant.game.drafts.reminders import reminders
from assistant.game.drafts.role_gaps import lacks_own_rules
from assistant.game.game import Game
from assistant.game.manage.recasting import change_seats
from assistant.game.references import find_player
from assistant.game.rulings.amending import rule
from assistant.game.rulings.build import mark_posted
from assistant.model.errors import InputError
from assistant.model.text import listed


@game_command
@click.argument("player", required=False)
@click.option("--draft", "number", type=int, metavar="N", help="That player's Nth message, as the list numbers them.")
@click.option("--sent", is_flag=True, help="Tick the message off instead of printing it.")
@click.option("--remind", is_flag=True, help="The reminders to those whom the night still waits for.")
@flavour_option
@copy_option
def messages(
    game: Game, player: str | None, number: int | None, sent: bool, remind: bool, flavour: str, copy: bool
) -> None:
    """List the private messages, or print one player's.

    Role messages, results and what a target is told. Only one is printed at a time, so that none can be
    pasted to the wrong person along with another.

    $ mafiamod messages game.toml Marigold --copy
    $ mafiamod messages game.toml Marigold --sent
    """
    if remind:
        _remind(game, player, flavour, copy)
        return
    read_topics(game)
    everything = due(game).messages
    if not everything:
        raise InputError(f"{game.path}: No player has a role, so there is no message. {_how_to_give(game)}")
    by_seat = {seat.name: [m for m in everything if m.draft.to == seat.name] for seat in game.state.seats}
    if player is None:
        if sent or number or copy:
            raise InputError(f"Name the player, as in: {command_line(game, 'messages', everything[0].seat.name)}")
        for name, own in by_seat.items():
            for place, message in enumerate(own, 1):
                held = " (not drafted)" if message.missing else ""
                show(f"[{'x' if message.sent else ' '}] {name}, {place}: {message.draft.title}{held}")
        for words in dict.fromkeys(message.missing for message in everything if message.missing):
            say(words)
        return
    name = find_player(game, player).name
    seat = game.state.roster[name]
    if flavour.strip() and number in (None, 1) and lacks_own_rules(game.state, seat):
        file = change_seats(game.path, {game.state.seats.index(seat): {"does": flavour}})
        say(f"That is kept as your rules for the role of {name}, so that a replacement gets them too.")
        game, flavour = replace(game, file=file), ""
        by_seat[name] = [message for message in due(game).messages if message.draft.to == name]
    drafts = [message.draft for message in by_seat[name]]
    if not drafts:
        raise InputError(f"{game.path}: {name} has no role, so there is no message. {_how_to_give(game)}")
    unsent = [message.draft for message in by_seat[name] if not message.sent]
    draft = unsent[0] if unsent and number is None else pick(drafts, len(drafts) if number is None else number)
    if missing := by_seat[name][drafts.index(draft)].missing:
        raise InputError(missing)
    if sent:
        rule(game, mark_posted(game, draft))
        show(f"Ticked off for {name}: {draft.title}")
        return
    print_draft(draft, copy, flavour)
    if draft in unsent:
        which = () if draft is unsent[0] else ("--draft", str(number))
        say(f"Once it is sent: {command_line(game, 'messages', name, *which, '--sent')}")


def _how_to_give(game: Game) -> str:
    return f"Give roles with: {command_line(game, 'set', '--roles', 'LIST')}"


def _remind(game: Game, player: str | None, flavour: str, copy: bool) -> None:
    drafts = {draft.to or "": draft for draft in reminders(game)}
    if not drafts:
        raise InputError("There is nobody to remind: no posted night is waiting for an answer.")
    name = find_player(game, player).name if player else None
    if name in drafts:
        print_draft(drafts[name], copy, flavour)
    elif name or copy:
        raise InputError(f"Name one of those whom the night waits for: {listed(drafts, 'or')}.")
    else:
        show("\n".join(command_line(game, "messages", each, "--remind") for each in drafts))
