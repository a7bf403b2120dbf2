from pathlib import Path

import click

from assistant.cli.common import GAME, override_option
from assistant.cli.terminal import show
from assistant.game import lost_store
from assistant.game.losses import describe, let_go, losses, put_back
from assistant.game.source import load_with_store
from assistant.model.errors import InputError


@click.command()
@click.argument("game", type=GAME)
@click.argument("numbers", metavar="[N]...", type=int, nargs=-1)
@click.option("--list", "only_list", is_flag=True, help="Only list what is gone, with numbers. It may hold secrets.")
@click.option("--forget", is_flag=True, help="It was removed on purpose, or the store is gone for good.")
@override_option
def restore(game: Path, numbers: tuple[int, ...], only_list: bool, forget: bool, override: bool) -> None:
    """Put back rulings that an editor's save has removed.

    All of them, or those with the numbers N that --list gives.

    \b
    Example:
      mafiamod restore game.toml
    """
    if only_list and (forget or override or numbers):
        raise InputError("--list changes nothing, so give it alone.")
    file = load_with_store(game)
    found = losses(game, file)
    numbered = dict(enumerate(found.changes, 1))
    if unknown := [number for number in numbers if number not in numbered]:
        raise InputError(f"Nothing with the number {unknown[0]} is gone. --list gives the numbers.")
    chosen = [change for number, change in numbered.items() if not numbers or number in numbers]
    if only_list:
        lines = [f"{number}. {describe(change)}" for number, change in numbered.items()]
    elif forget:
        if chosen:
            let_go(game, chosen)
        lines = [f"Forgotten. {describe(change)}" for change in chosen]
    else:
        back = put_back(game, chosen, override) if chosen else []
        lines = [f"{'Put back' if change in back else 'Not put back'}. {describe(change)}" for change in chosen]
    if found.store and forget and not numbers:
        lost_store.give_up_store(game, file)
        lines.append("The game goes on with a new store. Compare the count with your last one.")
    elif found.store:
        lines.append(f"The store was not found. Put it back as {found.store}, or give --forget.")
    show("\n".join(lines) or "Nothing is gone.")
