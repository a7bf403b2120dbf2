import click

from assistant.cli.common import game_command, opened, post_option, post_or_now
from assistant.cli.giving import give
from assistant.cli.printing import command_line
from assistant.cli.terminal import can_ask, say, show
from assistant.game.game import Game
from assistant.game.manage.settings import change_settings
from assistant.game.rulings import deadlines
from assistant.game.typed_times import NO_ZONE, lacks_zone
from assistant.model.errors import IllegalRuling, InputError
from assistant.public.game import deadline_view, moment_text


@game_command
@click.argument("when", nargs=-1)
@click.option("--extend", metavar="LENGTH", help='Move it by this much, such as "2 days". Votes since it passed count.')
@click.option("--pause", is_flag=True, help="Stop the clock.")
@click.option("--resume", is_flag=True, help="Start it again, with the time that was left.")
@click.option("--next-day", is_flag=True, help="Set the coming day's deadline, so that its dawn can show it.")
@post_option
def deadline(
    game: Game, when: tuple[str, ...], extend: str | None, pause: bool, resume: bool, next_day: bool, post: str | None
) -> None:
    """Set, extend or pause this phase's deadline.

    $ mafiamod deadline game.toml in 7 days
    $ mafiamod deadline game.toml Friday 20:00 Europe/Berlin
    """
    if sum(map(bool, (when, extend, pause, resume))) > 1:
        raise InputError("Give one of: a time, --extend, --pause or --resume.")
    if when and lacks_zone(game) and can_ask():
        say(NO_ZONE)
        zone = click.prompt("The forum's time zone", err=True)
        try:
            change_settings(game.path, {"timezone": zone})
        except IllegalRuling as refusal:
            raise IllegalRuling(f"{refusal} Use: {command_line(game, 'set', 'timezone', zone, '--override')}") from None
        game = opened(game.path, offline=True)
    since = post_or_now(game, post)
    if when:
        game = give(game, deadlines.set_deadline(game, " ".join(when), since, next_day))
    elif extend:
        game = give(game, deadlines.extend(game, extend, since))
    elif pause or resume:
        game = give(game, deadlines.pause(game, since) if pause else deadlines.resume(game))
    state = game.state
    if state.day or state.in_night_zero:
        view = deadline_view(state)
        show(f"Deadline of {state.phase}: {view.text if view else 'none'}")
    if (ahead := state.deadlines_ahead.get(state.day + 1)) and ahead.at:
        show(f"Deadline of Day {state.day + 1}: {moment_text(ahead.at.astimezone(game.file.zone or ahead.at.tzinfo))}")
