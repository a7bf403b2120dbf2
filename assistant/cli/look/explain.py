import click

from assistant.cli.common import game_command
from assistant.cli.printing import command_line, flag_lines
from assistant.cli.terminal import show
from assistant.game.game import Game
from assistant.game.references import find_post, reference
from assistant.game.reports import explanation
from assistant.game.rulings.given import rulings_on
from assistant.render.entries import describe


@game_command
@click.argument("post")
def explain(game: Game, post: str) -> None:
    """Say how a post was read, and how to rule otherwise.

    $ mafiamod explain game.toml 57
    """
    told = explanation.explain(game, find_post(game, post))
    show(f"Post {told.post.number} {told.standing}.")
    for line in ([told.post.url] if told.post.url else []) + told.reading + told.rulings:
        show(f"  {line}")
    for entry in told.entries:
        if entry.type != "flag" or not told.flags:
            show(f"  So: {describe(entry)}.")
    if rulings_on(game, told.post):
        show(f"  To take that ruling back: {command_line(game, 'undo', '--post', reference(told.post))}")
    for flag in told.flags:
        show("\n" + "\n".join(flag_lines(game, flag, every_choice=True)))
    if told.flags:
        return
    ref = reference(told.post)
    show("\nTo rule otherwise:")
    if game.state.roster.is_moderator(told.post.author):
        show(f"  A day started here: {command_line(game, 'day', '--post', ref)}")
    elif game.state_at(told.post.number - 1).takes_signups:
        show(f"  A signup: {command_line(game, 'place', told.post.author, 'LOCATION', '--post', ref)}")
    else:
        show(f"  A vote: {command_line(game, 'vote', ref, 'NAME')}")
        show(f"  An unvote: {command_line(game, 'vote', ref, '--unvote')}")
    show(f"  Nothing at all: {command_line(game, 'ignore', ref)}")
