import json
import shutil
import textwrap
from collections.abc import Iterator, Sequence

import click

from assistant.cli.terminal import show
from assistant.game.reports.roles import Understood, table_of_roles, understand
from assistant.model.errors import InputError
from assistant.model.setups import MAX_ROLE


@click.command()
@click.argument("texts", nargs=-1, metavar="[ROLE]...")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def roles(texts: tuple[str, ...], as_json: bool) -> None:
    """Say what a role does, or list the parts.

    Put each role in quotes. With no role, it lists every side, part and modifier.

    \b
    Example:
      mafiamod roles "Town 2-Shot Odd-Night Vigilante" "Mafia Godfather"
    """
    if any(not 0 < len(text.strip()) <= MAX_ROLE for text in texts):
        raise InputError(f"A role must have 1 to {MAX_ROLE} characters.")
    understood = [understand(text) for text in texts]
    if as_json:
        for each in understood or _every_part():
            show(json.dumps(_as_json(each), ensure_ascii=False))
    elif understood:
        show("\n\n".join("\n".join(_explained(each)) for each in understood))
    else:
        show("\n".join(_listing()))


def _every_part() -> list[Understood]:
    rows = [row for group, rows in table_of_roles().items() for row in rows if group not in ("Sides", "Modifiers")]
    return [understand("Cop Enabler" if row.name == "Enabler" else row.name) for row in rows]


def _as_json(each: Understood) -> dict[str, object]:
    return {"text": each.text, "side": each.role.side, "parts": each.parts, "by_hand": each.role.unknown}


def _wrapped(text: str, first: str = "  ", rest: str = "    ") -> str:
    width = min(shutil.get_terminal_size((120, 0)).columns, 120) - 1
    return textwrap.fill(text, max(width, 50), initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def _explained(each: Understood) -> Iterator[str]:
    yield f"{each.text} = {each.brief}"
    yield from map(_wrapped, each.lines)
    yield from (_wrapped(note, "  ! ") for note in each.notes)


def _listing() -> Iterator[str]:
    for group, rows in table_of_roles().items():
        yield f"{group}:"
        for row in rows:
            words = [row.words, row.ruling and f"Ruling: {row.ruling}", row.also and f"Also: {row.also}."]
            yield _wrapped(" ".join(filter(None, words)), f"  {row.name:21}", " " * 23)
        yield ""
    yield "Any other word makes a part by hand: whenever it is used, you say what it did."


def checklist(names: Sequence[str], understood: Sequence[Understood | None]) -> Iterator[str]:
    """Each role beside its holder, with what was understood of it."""
    width = max(map(len, names))
    for name, each in zip(names, understood, strict=True):
        yield f"  {name:{width}}  {f'{each.text} = {each.brief}' if each else '(no role)'}"
        yield from (_wrapped(note, "    ! ", " " * 6) for note in (each.notes if each else ()))
