"""The desk's forms for what has gone from the game file, and for a lost store."""

from assistant.game import lost_store
from assistant.game.journal import Written
from assistant.game.manage import losses, restoring
from assistant.gamefile.load import load
from assistant.web.desk.context import Feedback, Form, Stale, desk_context
from assistant.web.served_games import ServedGame


def loss_id(*changes: Written) -> str:
    return desk_context().digest(f"lost {changes}")


def _chosen(served_game: ServedGame, form: Form) -> list[Written]:
    """One change, or all that the page counted, and none that has been lost since it was drawn."""
    lost = losses.losses(served_game.path, load(served_game.path)).changes
    chosen = lost if form["lost"] == loss_id(*lost) else [each for each in lost if loss_id(each) == form["lost"]]
    if not chosen:
        raise Stale
    return chosen


def put_back(served_game: ServedGame, form: Form) -> Feedback:
    chosen = _chosen(served_game, form)
    back = restoring.put_back(served_game.path, chosen, "override" in form)
    words = "That is put back." if back == chosen else "An address is not kept, so give it again under Settings."
    return Feedback(words, secret=[f"Put back: {restoring.describe(change)}" for change in back])


def let_go(served_game: ServedGame, form: Form) -> Feedback:
    restoring.let_go(served_game.path, _chosen(served_game, form))
    return Feedback("The game stands as you saved it.")


def give_up_store(served_game: ServedGame, form: Form) -> Feedback:
    lost_store.give_up_store(served_game.path, load(served_game.path))
    return Feedback("The game goes on with the posts that it has. Compare the count with your last one.")
