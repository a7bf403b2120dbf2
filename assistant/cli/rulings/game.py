"""Rulings on the course of the game."""

import click

from assistant.cli.common import override_option, pick, post_option, post_or_now, takes_game
from assistant.cli.printing import give, report
from assistant.game.drafts.agenda import due
from assistant.game.game import Game
from assistant.game.references import at
from assistant.game.rulings import amending, build
from assistant.model import events
from assistant.model.errors import IllegalRuling

DAY = click.IntRange(1, 999)
day_option = click.option("--day", "number", type=DAY, metavar="N", help="The day meant, if not the latest.")


@click.command()
@takes_game
@click.argument("number", type=DAY, required=False)
@post_option
def day(game: Game, number: int | None, post: str | None) -> None:
    """Start the next day, or day NUMBER.

    Pasting the dawn that `due` drafts does this by itself.

    \b
    Example:
      mafiamod day game.toml 2 --post 214
    """
    if game.state.is_day and not (number or post):
        ending = f"To end it with no elimination and drop its votes, give the next day's number, {game.state.day + 1}."
        raise IllegalRuling(f"{game.state.phase} is still open. {ending}")
    give(game, build.start_day(game, number, post_or_now(game, post)))


@click.command()
@takes_game
@post_option
@day_option
@override_option
def night(game: Game, post: str | None, number: int | None, override: bool) -> None:
    """End the day with no elimination.

    With --override, it overrules the majority that ended the day.

    \b
    Example:
      mafiamod night game.toml
    """
    outcome = game.state.outcome_of(game.state.day)
    if outcome and not (override or number or post):
        raise IllegalRuling(f"It is night already: the day ended at post {outcome.place.number}. {amending.OVERRIDE}")
    give(game, build.end_day(game, None, post_or_now(game, post), number, override))


@click.command()
@takes_game
@click.argument("player", nargs=-1, required=True)
@post_option
@day_option
@override_option
def eliminate(game: Game, player: tuple[str, ...], post: str | None, number: int | None, override: bool) -> None:
    """Rule that PLAYER has the day's majority.

    It overrules a majority for anyone else. At the Keep, it elects them.

    \b
    Example:
      mafiamod eliminate game.toml Pike
    """
    name = " ".join(player)
    nobody = name.lower() in ("nobody", "no one") and not game.state.roster.named(name)
    give(game, build.end_day(game, None if nobody else name, post_or_now(game, post), number, override))


@click.command()
@takes_game
@post_option
def reset(game: Game, post: str | None) -> None:
    """Drop all votes.

    \b
    Example:
      mafiamod reset game.toml
    """
    give(game, [events.Reset(**at(game, post_or_now(game, post)))])


@click.command()
@takes_game
@click.argument("side", type=click.Choice(["town", "mafia", "nobody"], case_sensitive=False))
@post_option
def win(game: Game, side: str, post: str | None) -> None:
    """End the game, and name the winner.

    \b
    Example:
      mafiamod win game.toml town
    """
    give(
        game,
        [events.Win.model_validate({**at(game, post_or_now(game, post)), "side": None if side == "nobody" else side})],
    )


@click.command()
@takes_game
@click.argument("text", nargs=-1)
def note(game: Game, text: tuple[str, ...]) -> None:
    """Set the notes under each count; no TEXT clears them.

    \b
    Example:
      mafiamod note game.toml "Pike is away until Sunday."
    """
    give(game, build.set_note(game, " ".join(text)))


@click.command()
@takes_game
@click.option("--draft", "number", type=int, metavar="N", help="Which one, as `due` numbers them.")
@post_option
def posted(game: Game, number: int | None, post: str | None) -> None:
    """Say that you told a due draft in your own words.

    A draft that is pasted with its last line needs none of this.

    \b
    Example:
      mafiamod posted game.toml
    """
    draft = None if number is None else pick(due(game).drafts, number)
    give(game, build.mark_posted(game, draft, post_or_now(game, post)))


@click.command()
@takes_game
@override_option
def undo(game: Game, override: bool) -> None:
    """Take back the last ruling.

    \b
    Example:
      mafiamod undo game.toml
    """
    report(amending.undo(game, override), "Taken back")
