import json
from collections.abc import Iterator
from pathlib import Path

import click

from assistant.cli.start.lists import show_roles, wrapped
from assistant.cli.terminal import show
from assistant.game.reports.roles import Understood, table_of_roles, understand, understood_in
from assistant.gamefile.load import load
from assistant.model.errors import InputError
from assistant.model.schema.setups import MAX_ROLE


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
    understood = [understand(text, file=file) for text in texts]
    if as_json:
        for each in understood or (filter(None, understood_in(file)) if file else _every_part()):
            show(json.dumps(_as_json(each), ensure_ascii=False))
    elif file and not texts:
        show_roles(file)
    elif understood:
        show("\n\n".join("\n".join(_explained(each)) for each in understood))
    else:
        show("\n".join(_listing()))


def _every_part() -> list[Understood]:
    rows = [row for group, rows in table_of_roles().items() for row in rows if group not in ("Sides", "Modifiers")]
    return [understand("Cop Enabler" if row.name == "Enabler" else row.name) for row in rows]


def _as_json(each: Understood) -> dict[str, object]:
    return {"text": each.text, "side": each.role.side, "parts": each.parts, "by_hand": each.role.unknown}


def _explained(each: Understood) -> Iterator[str]:
    yield f"{each.text} = {each.brief}"
    yield from map(wrapped, each.lines)
    yield from (wrapped(note, "  ! ") for note in each.notes)


def _listing() -> Iterator[str]:
    for group, rows in table_of_roles().items():
        yield f"{group}:"
        for row in rows:
            words = [row.words, row.ruling and f"Ruling: {row.ruling}", row.also and f"Also: {row.also}."]
            yield wrapped(" ".join(filter(None, words)), f"  {row.name:21}", " " * 23)
        yield ""
    yield "Any other word makes a part by hand: whenever it is used, you say what it did."
