"""The desk's forms for private topics and pasted messages. What they say back is shown only with the secrets."""

from collections.abc import Callable

from assistant.game.game import Game
from assistant.game.manage import topics
from assistant.game.offers import finding
from assistant.game.offers.records import TopicRecord, topic_records
from assistant.gamefile.load import load
from assistant.model.text import counted
from assistant.rules.private_topics import SeatedTopic, private_topics
from assistant.rules.roster import Roster
from assistant.web.desk.context import Feedback, Form, Stale, desk_context, still_there
from assistant.web.served_games import ServedGame

MESSAGE, SENDER = "pasted.text", "pasted.sender"


def topic_id(topic: SeatedTopic) -> str:
    return desk_context().digest(f"topic {topic.url}")


def _add(served_game: ServedGame, form: Form) -> Feedback:
    players = [key.removeprefix("member ") for key in form if key.startswith("member ")]
    topics.add_topic(served_game.path, form["link"], form.get("side"), players, form.get("name", ""))
    return _read(served_game, form, "The private topic is added.")


def _remove(served_game: ServedGame, form: Form) -> Feedback:
    with desk_context().ruling:
        file = load(served_game.path)
        known = enumerate(private_topics(file, Roster(file)), 1)
        topics.remove_topic(served_game.path, still_there(n for n, topic in known if topic_id(topic) == form["topic"]))
    return Feedback("The private topic is removed.")


def _read(served_game: ServedGame, form: Form, done: str = "Their list says how each was read.") -> Feedback:
    path, clock = served_game.path, desk_context().served.clock
    file = load(path)
    is_done = desk_context().patiently(lambda: topics.read_now(path, file, clock, ask=False))
    return Feedback(done if is_done else f"{done} The reading goes on behind this page.")


def _paste(served_game: ServedGame, form: Form) -> Feedback:
    """It is sent with the night's form, whose unsaved choices it keeps."""
    game = served_game.look().game
    if game is None or form.get("stamp") != desk_context().stamp(game):
        raise Stale
    with desk_context().ruling:
        offers = finding.paste(game, form[MESSAGE], form.get(SENDER))
    found = f"{counted(len(offers), 'action')} found. Nothing is entered until you say so."
    unsaved = {key: value for key, value in form.items() if "." in key and key not in (MESSAGE, SENDER)}
    secret = [found if offers else "No action was found in it. If it holds one, enter that by hand."]
    return Feedback("The message has been read.", secret=secret, action="action", typed=unsaved)


def _listed(game: Game) -> list[tuple[SeatedTopic, TopicRecord | None]]:
    """Each with its record, unless it is not one to read."""
    records = {record.topic.url: record for record in topic_records(game.path, game.file, game.state.roster)}
    return [(topic, records.get(topic.url)) for topic in private_topics(game.file, game.state.roster)]


CHANGES: dict[str, Callable[[ServedGame, Form], Feedback]] = {
    "add-topic": _add,
    "remove-topic": _remove,
    "read-topics": _read,
    "paste": _paste,
}
HELPERS = {"inbox": finding.inbox, "listed_topics": _listed, "topic_id": topic_id, "sides_in": topics.sides_in}
