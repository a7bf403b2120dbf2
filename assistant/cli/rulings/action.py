import click

from assistant.cli.common import override_option, takes_game
from assistant.cli.printing import command_line
from assistant.cli.terminal import show
from assistant.game.game import Game
from assistant.game.rulings import nights
from assistant.game.rulings.amending import rule
from assistant.model.text import counted, listed
from assistant.render.night_story import action_words, story


@click.command()
@takes_game
@click.argument("words", nargs=-1)
@click.option("--withdraw", metavar="WHO", help="Take back a player's answer, or with \"kill\" the mafia's.")
@click.option("--night", "number", type=int, metavar="N", help="An earlier night.")
@override_option
def action(game: Game, words: tuple[str, ...], withdraw: str | None, number: int | None, override: bool) -> None:
    """Enter a night action, and preview the night.

    A later action replaces the same player's earlier one. With no WORDS it only shows who has yet to act, and what
    would happen.

    \b
    Example:
      mafiamod action game.toml Marigold protects Quill
      mafiamod action game.toml Pike kills Quill
      mafiamod action game.toml Foxglove passes
    """
    number = nights.night_of(game, number)[0]
    if withdraw:
        slot = nights.find_slot(game, number, withdraw)
        game = rule(game, nights.withdraw(game, number, slot, override=override)).game
    if words:
        answer = nights.understand(game, number, " ".join(words))
        game = rule(game, nights.enter(game, number, *answer, override=override)).game
    _preview(game, number)


def _preview(game: Game, number: int) -> None:
    sheet, resolution, _ = nights.night_of(game, number)[1]
    unheard = sheet.unheard if game.state.roles_known else []
    is_open = number == game.state.day and not game.state.is_day and not game.state.won
    show(f"PRIVATE: Night {number}")
    for slot in sheet.slots:
        left = sheet.shots_left(slot)
        shots = "" if left is None else f" [{counted(left, 'shot')} at dusk]"
        if slot in sheet.answers:
            action = sheet.answers[slot]
            show(f"  [x] {action_words(action) if action else f'{slot}: passed'}{shots}")
        elif slot in unheard:
            show(f"  [ ] {slot}: not heard from{shots}")
    show("As things stand:" if is_open else "What happened:")
    for line in [*story(resolution), f"Dead: {listed(sorted(seat.name for seat in resolution.deaths))}."]:
        show(f"  {line}")
    if is_open and not unheard and not resolution.questions:
        show(f"All is in. Dawn: {command_line(game, 'due')}")
