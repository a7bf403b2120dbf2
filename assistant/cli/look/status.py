from assistant.cli.common import game_command
from assistant.cli.printing import command_line, flag_lines, seat_lines, suggestion_lines
from assistant.cli.rulings.offers import read_topics
from assistant.cli.terminal import show
from assistant.game.drafts.agenda import deadline_passed, due
from assistant.game.drafts.audit import audits
from assistant.game.drafts.first_post import outdated
from assistant.game.game import Game
from assistant.game.reports.activity import activity, open_questions
from assistant.game.rulings.flags import open_flags
from assistant.model.text import counted, in_words, listed
from assistant.public.game import deadline_view
from assistant.render.entries import describe


@game_command
def status(game: Game) -> None:
    """Show the phase, the flags and what is due next.

    $ mafiamod status game.toml
    """
    read_topics(game)
    state = game.state
    read = f"read to post {state.last_post.number}" if state.last_post else "no posts yet"
    show(f"{game.file.title}: {'Game over' if state.won else state.phase}, {read}.")
    if (deadline := deadline_view(state)) and not state.won:
        left = f" ({in_words(deadline.at - game.clock.now(), 2)} left)" if deadline.at else ""
        show(f"Deadline: {deadline.text}{' (passed)' if deadline_passed(game) else left}")
    flags = [line for flag in open_flags(game) for line in flag_lines(game, flag)]
    _section("To check", flags + suggestion_lines(game) + _differing_counts(game))
    _section("Skipped", [describe(entry) for entry in state.refusals])
    _section("Next", _next(game) or ["Nothing is due."])
    if stale := outdated(game):
        show(f"\n{stale} To paste over it: {command_line(game, 'opening')}")


def _section(heading: str, lines: list[str]) -> None:
    if lines:
        show("\n  ".join([f"\n{heading}:", *lines]))


def _differing_counts(game: Game) -> list[str]:
    last = audits(game.state, game.state.day)[-1:] if not game.state.over else []
    return [
        f"The count in post {audit.post.number} differs from the thread: {command_line(game, 'check')}"
        for audit in last
        if audit.differences
    ]


def _next(game: Game) -> list[str]:
    agenda = due(game)
    lines = [
        f"{draft.title}: {command_line(game, 'due', '--draft', str(n))}" for n, draft in enumerate(agenda.drafts, 1)
    ]
    if agenda.unsent:
        lines.append(f"{counted(len(agenda.unsent), 'private message')} to send: {command_line(game, 'messages')}")
    helper = "action" if game.state.resolves_nights else "swap" if game.state.fortress else None
    at_night = game.state.day and not game.state.is_day and not game.state.won
    night = [f"The night so far: {command_line(game, helper)}"] if helper and (at_night or agenda.orders) else []
    prods = [row.seat.name for row in activity(game) if row.prod_due]
    lines += [f"Prods are due for {listed(prods)}: {command_line(game, 'prod', prods[0])}"] if prods else []
    if questions := open_questions(game):
        lines.append(f"{counted(len(questions), 'question')} for you: {command_line(game, 'activity')}")
    return lines + seat_lines(game) + agenda.waiting + agenda.withheld + night
