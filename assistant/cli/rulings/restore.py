from pathlib import Path

import click

from assistant.cli.common import GAME, override_option
from assistant.cli.terminal import show
from assistant.game import lost_store
from assistant.game.journal import Written
from assistant.game.loading.source import load_with_store
from assistant.game.manage.losses import losses
from assistant.game.manage.restoring import describe, let_go, put_back
from assistant.model.errors import InputError


@click.command()
@click.argument("game", type=GAME)
@click.argument("numbers", metavar="[N]...", type=int, nargs=-1)
@click.option("--list", "only_list", is_flag=True, help="Only list what is gone, with numbers. It may hold secrets.")
@click.option("--forget", is_flag=True, help="It was removed on purpose.")
@click.option("--new-store", is_flag=True, help="Go on although the store of posts is lost, or an older copy.")
@override_option
def restore(
    game: Path, numbers: tuple[int, ...], only_list: bool, forget: bool, new_store: bool, override: bool
) -> None:
    """Put back rulings that an editor's save has removed.

    All of them, or those with the numbers N that --list gives.

    $ mafiamod restore game.toml
    """
    if only_list + forget + new_store + override > 1 or (numbers and (only_list or new_store)):
        raise InputError("Give one option at a time, and no number with --list or --new-store.")
    file = load_with_store(game)
    found = losses(game, file)
    if new_store:
        if not found.store:
            raise InputError("The game's store is not lost, and stays as it is.")
        lost_store.give_up_store(game, file)
        show("The game goes on with the store that is there. Compare the count with your last one.")
        return
    chosen = _numbered(found.changes, numbers)
    if only_list or not chosen:
        lines = [f"{number}. {describe(change)}" for number, change in enumerate(chosen, 1)]
    elif forget:
        let_go(game, chosen)
        lines = [f"Forgotten. {describe(change)}" for change in chosen]
    else:
        back = put_back(game, chosen, override)
        lines = [f"{'Put back' if change in back else 'Not put back'}. {describe(change)}" for change in chosen]
    if found.store:
        lines.append(
            f"The store was not found, or is an older copy. Put the newest back as {found.store}, or give --new-store."
        )
    show("\n".join(lines) or "Nothing is gone.")


def _numbered(changes: list[Written], numbers: tuple[int, ...]) -> list[Written]:
    """All of them, if no number is given."""
    for number in numbers:
        if not 1 <= number <= len(changes):
            raise InputError(f"Nothing with the number {number} is gone. --list gives the numbers.")
    return [change for number, change in enumerate(changes, 1) if not numbers or number in numbers]
