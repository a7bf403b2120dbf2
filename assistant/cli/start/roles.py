import json
from collections.abc import Iterator
from pathlib import Path

import click

from assistant.cli.start.lists import question, show_cast, wrapped
from assistant.cli.terminal import show
from assistant.game.reports.cast import CastRow, cast_of, cast_rows
from assistant.game.reports.roles import Understood, table_of_roles
from assistant.gamefile.load import load
from assistant.model.errors import InputError
from assistant.model.schema.gamefile import GameFile, Player
from assistant.model.schema.house_rules import Rules
from assistant.model.schema.setups import MAX_ROLE
from assistant.reading.roles.book import RoleBook


@click.command()
@click.argument("texts", nargs=-1, metavar="[ROLE]...")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
@click.option("--game", type=Path, metavar="GAME", help="Use that game's own names. Alone, show its players' roles.")
def roles(texts: tuple[str, ...], as_json: bool, game: Path | None) -> None:
    """Say what a role does, or list the parts.

    Put each role in quotes. With no role, it lists every side, part and modifier.

    $ mafiamod roles "Town 2-Shot Odd-Night Vigilante" "Mafia Godfather"
    """
    if any(not 0 < len(text.strip()) <= MAX_ROLE for text in texts):
        raise InputError(f"A role must have 1 to {MAX_ROLE} characters.")
    file = load(game) if game else None
    rows = [_row_of(text, file) for text in texts]
    if as_json:
        for row in rows or (cast_of(file) if file else _every_part()):
            if row.understood:
                show(json.dumps(_as_json(row, row.understood), ensure_ascii=False))
    elif game and file and not texts:
        show_cast(game, cast_of(file))
    elif rows:
        show("\n\n".join("\n".join(_explained(row, row.understood)) for row in rows if row.understood))
    else:
        show("\n".join(_listing()))


def _row_of(text: str, file: GameFile | None) -> CastRow:
    """The role on a seat of its own. Who shares its topic is then no question."""
    book, rules = (RoleBook.of(file), file.rules) if file else (RoleBook(), Rules())
    player = Player.model_construct(name="", role=text)
    (row,) = cast_rows([player], book, rules, runs_roles=True, is_whole_cast=False)
    return row


def _every_part() -> list[CastRow]:
    rows = [row for group, rows in table_of_roles().items() for row in rows if group not in ("Sides", "Modifiers")]
    return [_row_of("Cop Enabler" if row.name == "Enabler" else row.name, None) for row in rows]


def _as_json(row: CastRow, role: Understood) -> dict[str, object]:
    known = {"text": role.text, "side": row.side or None, "parts": role.parts, "by_hand": role.role.unknown}
    return known | ({"doubts": [doubt.question for doubt in row.doubts]} if row.doubts else {})


def _explained(row: CastRow, role: Understood) -> Iterator[str]:
    yield f"{role.text} = {'in doubt' if row.doubts else role.brief}"
    for doubt in row.doubts:
        yield from question(doubt.question, doubt.readings, "  ")
    if not row.doubts:
        yield from map(wrapped, role.lines)
        yield from (wrapped(note, "  ! ") for note in role.notes)


def _listing() -> Iterator[str]:
    for group, rows in table_of_roles().items():
        yield f"{group}:"
        for row in rows:
            words = [row.words, row.ruling and f"Ruling: {row.ruling}", row.also and f"Also: {row.also}."]
            yield wrapped(" ".join(filter(None, words)), f"  {row.name:21}", " " * 23)
        yield ""
    yield "Any other word makes a part by hand: whenever it is used, you say what it did."
