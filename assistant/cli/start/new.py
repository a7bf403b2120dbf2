import sys
from dataclasses import replace
from pathlib import Path

import click

from assistant.cli.common import GAME
from assistant.cli.printing import command_line
from assistant.cli.start.lists import checklist, question, show_what_is_open, text_of
from assistant.cli.terminal import can_ask, progress, say, show
from assistant.forums import is_url, read_source
from assistant.game.game import Game
from assistant.game.manage.casting import Casting, keys_of_role, refuse_doubts
from assistant.game.manage.new import new_game, seats_of, setup_named
from assistant.game.manage.settings import thread_from
from assistant.game.manage.signups import Signups, read_signups
from assistant.game.reports.cast import cast_of
from assistant.gamefile.setups import SETUPS, shipped_name
from assistant.model.errors import InputError
from assistant.model.post import Thread
from assistant.model.schema.gamefile import DIALECTS
from assistant.reading.lists.names import read_list
from assistant.render.secret import is_composed_setup


@click.command()
@click.argument("game", type=GAME)
@click.option("--setup", metavar="NAME", help=f"{', '.join(SETUPS)}, or the path of a setup file.")
@click.option("--title")
@click.option("--thread", metavar="SOURCE", help="The game's thread. It can be given later.")
@click.option("--moderator", "moderators", multiple=True, metavar="NAME", help="A forum name; repeat for more.")
@click.option("--player", "players", multiple=True, metavar="NAME", help="A forum name; repeat for more.")
@click.option(
    "--players",
    "listing",
    metavar="LIST",
    help="A file (- to pipe it in) or a list with commas, with any roles.",
)
@click.option("--roles", "pool", metavar="LIST", help='Roles to deal at random: a file, or "7 VT, 2 Mafia Goons".')
@click.option("--signups", metavar="SOURCE", help="A signup thread, read for /in and /out.")
@click.option("--seats", type=click.IntRange(min=2), help="How many of the signups play, in a standard game.")
@click.option("--dialect", type=click.Choice(DIALECTS, case_sensitive=False), help="The markup of drafts.")
@click.option("--seed", type=int, help="Deal the same way every time. Whoever knows it knows the roles.")
@click.option("--roll", type=int, help="Which of the setup's deals, from 1, instead of a random one.")
def new(
    game: Path,
    setup: str | None,
    title: str | None,
    thread: str | None,
    moderators: tuple[str, ...],
    players: tuple[str, ...],
    listing: str | None,
    pool: str | None,
    signups: str | None,
    seats: int | None,
    dialect: str | None,
    seed: int | None,
    roll: int | None,
) -> None:
    """Make a game file, and deal the roles.

    It asks for whatever the options leave out. A list with roles, such as "Pike - Town Cop" on each line, makes a
    custom game, and you are shown what was understood of each role.

    $ mafiamod new game.toml --setup newd3 --moderator "Hollow Oak" --players players.txt
    $ mafiamod new game.toml --moderator "Hollow Oak" --players players-and-roles.txt
    """
    if game.exists():
        raise InputError(f"{game} already exists, and is left as it is. Choose another name.")
    by_questions = can_ask() and not (setup and moderators and (players or listing or signups))
    if by_questions:
        setup = setup or _ask_for_setup()
        title = title or click.prompt("Title", default=game.stem, err=True)
        moderators = moderators or tuple(
            read_list(click.prompt("Moderators' forum names, with commas", err=True)).players
        )
        thread = thread or click.prompt(
            "Link to the thread (Enter if there is none yet)", "", show_default=False, err=True
        )
    pasted = _ask_for_players() if by_questions and not (players or listing or signups) else text_of(listing or "")
    signups = signups or (pasted.strip() if is_url(pasted.strip()) else None)
    casting = Casting.read("" if signups else pasted, text_of(pool or ""), setup_named(setup) if setup else None)
    if listing and not (signups or casting.names or players):
        raise InputError(f"{listing}: No player was found in that list. Give one a line, with any role after a dash.")
    refuse_doubts(casting.cast)
    setup = setup or ("custom" if casting.has_roles or casting.to_deal else None)
    if not setup or not moderators:
        raise InputError("Give --setup and --moderator, or run this in a terminal to be asked.")
    if seats and seats_of(setup) not in (None, seats):
        raise InputError(f"A {setup} game has {seats_of(setup)} seats. Leave --seats out.")
    if seed is not None and not (seats_of(setup) or casting.to_deal):
        say(f"Note: --seed is not used, since no roles are dealt in a {setup} game.")
    found = Signups(casting.names, casting.cast.replacements)
    if signups:
        with progress() as update:
            source = read_source(signups, progress=update)
        room = seats_of(setup) or seats or len(casting.to_deal) or None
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
    own_setup = casting.source is not None and not shipped_name(setup)
    if own_setup or not casting.is_plain:
        runs_roles = is_composed_setup(shipped_name(setup) or setup.lower())
        casting = _with_doubts_settled(casting, runs_roles) if by_questions else casting
        _show_casting(casting, runs_roles, with_pool=own_setup or bool(casting.to_deal))
        if by_questions and not click.confirm("Is that right?", default=True, err=True):
            raise InputError("The game was not made. Mend the list, and run this again.")
    names, keys = [*players, *found.players], [*(keys_of_role("") for _ in players), *casting.seats]
    file = new_game(
        game, setup, moderators, names, seats=keys, to_deal=casting.to_deal, settings=settings, seed=seed, roll=roll
    )
    _report(Game(game, file, Thread([])))


def _with_doubts_settled(casting: Casting, runs_roles: bool) -> Casting:
    entries = list(casting.cast.entries)
    for place, row in enumerate(casting.players(runs_roles=runs_roles)):
        for doubt in [doubt for doubt in row.doubts if doubt.readings][:1]:
            say("\n".join([f"{row.player.name}: {row.player.role}", *question(doubt.question, doubt.readings, "  ")]))
            number = click.prompt("Which (0 for later)", type=click.IntRange(0, len(doubt.readings)), err=True)
            if number:
                entries[place] = entries[place]._replace(role=doubt.readings[number - 1].role)
    return replace(casting, cast=casting.cast._replace(entries=entries))


def _show_casting(casting: Casting, runs_roles: bool, with_pool: bool) -> None:
    pool = casting.pool(runs_roles=runs_roles) if with_pool else []
    for heading, rows in {"The players": casting.players(runs_roles=runs_roles), "The roles": pool}.items():
        if rows:
            show("\n".join([f"{heading}, as understood:", *checklist(rows, runs_roles=runs_roles)]))
    for remark in casting.remarks:
        show(remark)


def _ask_for_setup() -> str:
    say(f"The setups: {', '.join(SETUPS)}, or the path of a setup file.")
    say("For roles of your own choose custom. In a standard game only the votes are counted.")
    while True:
        typed: str = click.prompt("Setup", err=True)
        try:
            setup_named(typed)
        except InputError as error:
            say(str(error))
        else:
            return typed


def _ask_for_players() -> str:
    say("Type or paste the players, one a line with any role, or a link to the signup thread. An empty line ends it.")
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
    if any(player.role for player in file.players):
        show("The roles are dealt, and are in that file: show it to no player.")
        show_what_is_open(cast_of(file))
        show(f"Role messages: {command_line(game, 'messages')}")
    show(f"The opening post: {command_line(game, 'opening')}")
    if not file.thread:
        show(f"Once it is posted: {command_line(game, 'set', 'thread', 'LINK')}")
