"""Who is posting: the overview, prods, absences and questions."""

from datetime import UTC

import click

from assistant.cli.common import copy_option, flavour_option, game_command
from assistant.cli.giving import give
from assistant.cli.printing import command_line, print_draft, seat_lines
from assistant.cli.terminal import say, show
from assistant.game.game import Game
from assistant.game.references import find_player, find_post
from assistant.game.reports import activity as players
from assistant.game.typed_times import NO_ZONE, lacks_zone
from assistant.model.errors import InputError
from assistant.model.text import counted, in_words
from assistant.public.game import moment_text


@game_command
def activity(game: Game) -> None:
    """Show who is posting, prods, and open questions.

    $ mafiamod activity game.toml
    """
    rows = players.activity(game)
    width = max((len(row.seat.name) for row in rows), default=0)
    for row in rows:
        show(f"{row.seat.name:{width}}  {'; '.join(_facts(game, row))}")
    if lines := seat_lines(game):
        show("\n".join(["", *lines]))
    for question in players.open_questions(game):
        number = str(question.post.number)
        show(f'\nQuestion from {question.player} in post {number}: "{question.text}"')
        show(f"  Once you have answered: {command_line(game, 'answered', number)}")
    if lacks_zone(game):
        say(NO_ZONE)


def _facts(game: Game, row: players.Activity) -> list[str]:
    facts = [f"{counted(row.posts, 'post')}, {row.posts_today} this day"]
    if row.last_post:
        ago = f", {in_words(game.clock.now() - row.last_seen, 2)} ago" if row.last_seen else ""
        facts.append(f"last #{row.last_post.number}{ago}")
    if row.away_until:
        starts = f" from {moment_text(row.away_from)}" if row.away_from else ""
        facts.append(f"away{starts} until {moment_text(row.away_until)}")
    elif row.says_away:
        facts.append(f'says "{row.says_away}"')
    if row.prods:
        facts.append(f"{counted(row.prods, 'prod')} given")
    if row.answer_by and not row.replacement_due:
        facts.append(f"must post by {moment_text(row.answer_by.astimezone(game.file.zone or UTC))}")
    marks = {"PROD DUE": row.prod_due, "REPLACEMENT DUE": row.replacement_due, "being replaced": row.sought}
    return facts + [mark for mark, holds in marks.items() if holds]


@game_command
@click.argument("player", nargs=-1, required=True)
@click.option("--sent", is_flag=True, help="Count a prod that you sent in private. A pasted one counts by itself.")
@flavour_option
@copy_option
def prod(game: Game, player: tuple[str, ...], sent: bool, flavour: str, copy: bool) -> None:
    """Print a prod for PLAYER.

    $ mafiamod prod game.toml Pike
    """
    seat = find_player(game, " ".join(player))
    if sent:
        give(game, players.prod_given(game, seat))
    else:
        print_draft(players.prod(game, seat), copy, flavour)


@game_command
@click.argument("player")
@click.argument("until", nargs=-1)
def away(game: Game, player: str, until: tuple[str, ...]) -> None:
    """Hold PLAYER's prods UNTIL then; no UNTIL: they are back.

    $ mafiamod away game.toml Pike until Sunday
    $ mafiamod away game.toml Pike Friday to Monday
    """
    give(game, players.set_away(game, find_player(game, player), " ".join(until)))


@game_command
@click.argument("posts", metavar="POST...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every open question.")
def answered(game: Game, posts: tuple[str, ...], everything: bool) -> None:
    """Close a player's question to the moderator.

    $ mafiamod answered game.toml 57
    """
    chosen = [find_post(game, post) for post in posts]
    chosen += [question.post for question in players.open_questions(game) if everything]
    if not chosen:
        raise InputError("No question is open." if everything else "Give the number of a post, or --all.")
    give(game, [event for post in chosen for event in players.answered(game, post)])
