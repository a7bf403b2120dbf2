"""Log entries in plain words, for the moderator."""

from assistant.model.events import Event
from assistant.model.log import Entry

_WORDS = {
    "phase": "{name} begins",
    "vote": "{player} votes for {target}",
    "unvote": "{player} unvotes",
    "reset": "All votes are dropped",
    "replace": "{by} replaces {player}",
    "signup": "{player} guards the {location}",
    "full": "The {location} is full",
    "majority": "Majority for {target}",
    "minigame": "The {location} goes to the {winner}",
    "flip": "{player} is out",
    "result": '{player} is told "{text}"',
    "win": "The game ends",
    "flag": "Flag on {player}: {reason}",
    "refused": "Event {event} in the game file is skipped. {text}",
}
_DETAILS = {
    "vote": [("guess", " (a guess)")],
    "signup": [("forced", " (the last place)")],
    "majority": [("location", " at the {location}"), ("check", " (to be checked)")],
    "flip": [("role", ": {role}")],
    "win": [("side", ": the winner is the {side}")],
    "flag": [("text", ' ("{text}")')],
}


def describe(entry: Entry) -> str:
    details = [words for key, words in _DETAILS.get(entry.type, []) if entry.keys.get(key)]
    return (_WORDS[entry.type] + "".join(details)).format_map(entry.keys)


def describe_event(event: Event) -> str:
    """An event in one line, under the words that the game file has for it."""
    values = event.model_dump(exclude_defaults=True, exclude={"post_id", "after_id", "automatic", "same_ruling"})
    post = f" at post {values.pop('post')}" if "post" in values else ""
    words = [f"{key} {' and '.join(v) if isinstance(v, tuple) else v or 'none'}" for key, v in values.items()]
    return f"{event.type}{post}" + (f" ({', '.join(words)})" if words else "")
