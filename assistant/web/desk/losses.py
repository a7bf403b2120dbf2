"""The desk's forms for what has gone from the game file, and for a lost store."""

from collections.abc import Mapping

from assistant.game import losses, lost_store
from assistant.game.journal import Written
from assistant.gamefile.load import load
from assistant.web.desk.office import Notice, Stale, office
from assistant.web.desk.wording import ruling_words
from assistant.web.shelf import Shelved


def loss_id(*changes: Written) -> str:
    return office().digest(f"lost {changes}")


def loss_words(change: Written) -> str:
    if change.table != "events":
        return losses.describe(change)
    return f"{'Taken back: ' * change.is_removal}{ruling_words(change.event)}"


def _chosen(shelved: Shelved, form: Mapping[str, str]) -> list[Written]:
    """One change, or all that the page counted, and none that has been lost since it was drawn."""
    lost = losses.losses(shelved.path, load(shelved.path)).changes
    chosen = lost if form["lost"] == loss_id(*lost) else [each for each in lost if loss_id(each) == form["lost"]]
    if not chosen:
        raise Stale
    return chosen


def put_back(shelved: Shelved, form: Mapping[str, str]) -> Notice:
    chosen = _chosen(shelved, form)
    back = losses.put_back(shelved.path, chosen, "override" in form)
    words = "That is put back." if back == chosen else "An address is not kept, so give it again under Settings."
    return Notice(words, secret=[f"Put back: {loss_words(change)}" for change in back])


def let_go(shelved: Shelved, form: Mapping[str, str]) -> Notice:
    losses.let_go(shelved.path, _chosen(shelved, form))
    return Notice("The game file stands as you saved it.")


def give_up_store(shelved: Shelved, form: Mapping[str, str]) -> Notice:
    lost_store.give_up_store(shelved.path, load(shelved.path))
    return Notice("The game goes on with a new store. Compare the count with your last one.")
