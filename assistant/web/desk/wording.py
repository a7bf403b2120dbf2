"""Rulings as sentences, for a moderator who never opens the game file."""

from datetime import datetime

from assistant.model import events
from assistant.render.public import moment_text

_SENTENCES = {
    "day": "Day {number} starts",
    "night": "The day ends with no elimination",
    "eliminate": "{player} is eliminated",
    "kill": "{player} dies",
    "replace": "{by} replaces {player}",
    "reset": "All votes are dropped",
    "win": "The {side} wins",
    "deadline": "The deadline is {at}",
    "note": "The notes read “{text}”",
    "posted": "Marked as posted: {draft}",
    "ignore": "Not read",
    "vote": "{player} votes for {target}",
    "alias": "“{name}” means {player}",
    "accept": "The reading stands",
    "edit": "The changed text counts",
    "signup": "{player} guards the {location}",
    "award": "The {location} goes to the {side}",
    "swap": "The mafia swap {players}",
    "confirm": "The mafia confirm {player}",
    "action": "Night {night}: {player} uses {action} on {target}",
    "pass": "Night {night}: {player} does not use {action}",
    "withdraw": "Night {night}: {player}’s entry for {action} is withdrawn",
    "prod": "{player} is prodded",
    "away": "{player} is away until {until}",
    "answered": "The question is answered",
    "ready": "{player} has confirmed",
    "sent": "A private message is sent: {message}",
}
_WITHOUT = {
    "win": ("side", "The game ends with no winner"),
    "deadline": ("at", "The deadline is paused"),
    "note": ("text", "The notes are cleared"),
    "posted": ("draft", "Every draft so far is marked as posted"),
    "vote": ("target", "{player} unvotes"),
    "action": ("target", "Night {night}: {player} uses {action}"),
    "away": ("until", "{player} is back"),
}
"""For an event that leaves this key empty."""


def ruling_words(event: events.Event) -> str:
    values = {key: _words(value) for key, value in event}
    if isinstance(event, events.NightEvent):
        values["action"] = "the kill" if event.action == "kill" else "their role"
    key, instead = _WITHOUT.get(event.type, ("", ""))
    sentence = (instead if key and not values[key] else _SENTENCES[event.type]).format_map(values)
    return f"Post {event.post}: {sentence}" if isinstance(event, events.PostEvent) else sentence


def _words(value: object) -> object:
    if isinstance(value, datetime):
        return moment_text(value)
    return " and ".join(value) if isinstance(value, tuple) else value
