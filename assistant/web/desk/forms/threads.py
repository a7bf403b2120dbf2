"""The desk's forms for a game's further threads."""

from assistant.game.manage import threads
from assistant.web.desk.context import Feedback, Form, Stale, desk_context
from assistant.web.served_games import ServedGame


def add(served_game: ServedGame, form: Form) -> Feedback:
    voting, override, clock = "voting" in form, "override" in form, desk_context().served.clock
    file = threads.add_thread(served_game.path, form["link"], voting=voting, override=override, clock=clock)
    desk_context().read(served_game.path)
    number = file.thread_numbers[-1]
    return Feedback(f"The thread is added. A post now has its thread’s number first: {number}-15 is its post 15.")


def remove(served_game: ServedGame, form: Form) -> Feedback:
    if not form["number"].isdecimal() or len(form["number"]) > 3:
        raise Stale
    threads.remove_thread(served_game.path, int(form["number"]), "override" in form)
    return Feedback("The thread is removed.")
