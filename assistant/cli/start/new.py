import sys
from pathlib import Path

import click

from assistant.cli.common import GAME
from assistant.cli.printing import command_line
from assistant.cli.terminal import can_ask, progress, say, show
from assistant.forums import is_url, read_source
from assistant.game.game import Game
from assistant.game.manage.new import new_game, seats_of
from assistant.game.manage.settings import thread_from
from assistant.game.manage.signups import read_list, read_signups
from assistant.gamefile.setups import SETUPS
from assistant.model.errors import InputError
from assistant.model.gamefile import DIALECTS
from assistant.model.post import Thread
from assistant.model.text import decode


@click.command()
@click.argument("game", type=GAME)
@click.option("--setup", metavar="NAME", help=f"{', '.join(SETUPS)}, or the path of a setup file.")
@click.option("--title")
@click.option("--thread", metavar="SOURCE", help="The game's thread. It can be given later.")
@click.option("--moderator", "moderators", multiple=True, metavar="NAME", help="A forum name; repeat for more.")
@click.option("--player", "players", multiple=True, metavar="NAME", help="A forum name; repeat for more.")
@click.option(
    "--players", "listing", metavar="LIST", help="A file with the list (- to pipe it in), or names with commas."
)
@click.option("--signups", metavar="SOURCE", help="A signup thread, read for /in and /out.")
@click.option("--seats", type=click.IntRange(min=2), help="How many of the signups play, in a standard game.")
@click.option("--dialect", type=click.Choice(DIALECTS, case_sensitive=False), help="The markup of drafts.")
@click.option("--seed", type=int, help="Deal the same way every time. Whoever knows it knows the roles.")
@click.option("--roll", type=int, help="The wheel's roll, from 1 to 12, instead of a random one.")
def new(
    game: Path,
    setup: str | None,
    title: str | None,
    thread: str | None,
    moderators: tuple[str, ...],
    players: tuple[str, ...],
    listing: str | None,
    signups: str | None,
    seats: int | None,
    dialect: str | None,
    seed: int | None,
    roll: int | None,
) -> None:
    """Make a game file, and deal the roles.

    It asks for whatever the options leave out.

    \b
    Example:
      mafiamod new game.toml --setup wheel --moderator "Hollow Oak" --players players.txt
    """
    if game.exists():
        raise InputError(f"{game} already exists, and is left as it is. Choose another name.")
    by_questions = can_ask() and not (setup and moderators and (players or listing or signups))
    if by_questions:
        setup = setup or click.prompt("Setup", type=click.Choice(list(SETUPS), case_sensitive=False), err=True)
        title = title or click.prompt("Title", default=game.stem, err=True)
        moderators = moderators or tuple(
            read_list(click.prompt("Moderators' forum names, with commas", err=True)).players
        )
        thread = thread or click.prompt(
            "Link to the thread (Enter if there is none yet)", "", show_default=False, err=True
        )
    if not setup or not moderators:
        raise InputError("Give --setup and --moderator, or run this in a terminal to be asked.")
    if seats and seats_of(setup) not in (None, seats):
        raise InputError(f"A {setup} game has {seats_of(setup)} seats. Leave --seats out.")
    if seed is not None and not seats_of(setup):
        say(f"Note: --seed is not used, since no roles are dealt in a {setup} game.")
    pasted = _ask_for_players() if by_questions and not (players or listing or signups) else _text_of(listing or "")
    signups = signups or (pasted.strip() if is_url(pasted.strip()) else None)
    found = read_list(pasted)
    if signups:
        with progress() as update:
            source = read_source(signups, progress=update)
        room = seats_of(setup) or seats
        found = read_signups(source, [*moderators, *players], room and max(room - len(players), 0))
        dialect = dialect or (None if thread else source.dialect)
    if by_questions and not (thread or dialect):
        dialect = click.prompt(
            "The forum's software", "phpbb", type=click.Choice(DIALECTS, case_sensitive=False), err=True
        )
    settings = {
        "title": title,
        "thread": thread_from(game, thread),
        "dialect": dialect,
        "replacements": found.replacements,
    }
    file = new_game(game, setup, moderators, [*players, *found.players], settings=settings, seed=seed, roll=roll)
    _report(Game(game, file, Thread([])))


def _text_of(listing: str) -> str:
    if listing == "-":
        return decode(sys.stdin.buffer.read())
    try:
        return decode(Path(listing).read_bytes()) if listing else ""
    except OSError as error:
        if len(read_list(listing).players) > 1:
            return listing
        raise InputError(f"{listing}: The list of players cannot be read ({error.strerror}). Check the path.") from None


def _ask_for_players() -> str:
    say("Type or paste the players, one a line, or a link to the signup thread. An empty line ends the list.")
    lines: list[str] = []
    while (line := sys.stdin.readline()) and (line.strip() or len(lines) < 2) and not is_url(line.strip()):
        lines += [line] if line.strip() else []
        if len(lines) == 1 and line.count(",") > 1:
            break
    return line if is_url(line.strip()) else "".join(lines)


def _report(game: Game) -> None:
    file = game.file
    show(f"Made {game.path}: a {file.setup} game for {', '.join(player.name for player in file.players)}.")
    if file.replacements:
        show(f"Replacements: {', '.join(file.replacements)}.")
    if file.players[0].role:
        show("The roles are dealt, and are in that file: show it to no player.")
        show(f"Role messages: {command_line(game, 'messages')}")
    show(f"The opening post: {command_line(game, 'opening')}")
    if not file.thread:
        show(f"Once it is posted: {command_line(game, 'set', 'thread', 'LINK')}")
