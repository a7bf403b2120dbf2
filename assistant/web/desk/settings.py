"""The desk's forms that are no rulings: settings, roles, alerts, the login, and reading the thread."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any
from zoneinfo import available_timezones

from assistant.game import alerts, logins
from assistant.game.settings import SETTINGS, change_settings, set_roles, value_of
from assistant.gamefile.load import load
from assistant.model.errors import InputError
from assistant.model.forums import FORUMS
from assistant.model.gamefile import USUAL_TOPICS, GameFile
from assistant.model.text import in_words
from assistant.render.secret import has_daytalk
from assistant.watch.sending import try_destinations
from assistant.web.desk import losses
from assistant.web.desk.office import Notice, Stale, office
from assistant.web.shelf import Shelved

Form = Mapping[str, str]

LOGIN_GAP_SECONDS = 3
"""The watcher logs in for itself, and SMF refuses a second login within two seconds."""
DIALECT_MENU = {
    "": "Tell from the thread’s link",
    **{name: forum.label for name, forum in FORUMS.items()},
    "plain": "Plain text, with no markup",
}
TOPICS = {
    "majority": "A majority",
    "full": "A full location",
    "day-end": "The end of a day",
    "deadline": "A deadline near or passed",
    "prod": "A prod due",
    "question": "A question to me",
    "failure": "The thread cannot be read",
    "e-1": "One vote from a majority",
    "flag": "A post to check",
}


def _field(file: GameFile, setting: str) -> str:
    value = has_daytalk(file) if setting == "daytalk" else value_of(file, setting)
    if isinstance(value, bool):
        return "yes" if value else "no"
    words = in_words(value) if isinstance(value, timedelta) else ", ".join(value) if isinstance(value, tuple) else value
    return "" if words is None else str(words)


def variables(file: GameFile) -> dict[str, Any]:
    return {
        "fields": {setting: _field(file, setting) for setting in SETTINGS},
        "forums": DIALECT_MENU,
        "zones": sorted(available_timezones()),
        "alerts": alerts.destinations(file),
        "alert_ids": [office().digest(alert.url) for alert in file.alerts],
        "topics": TOPICS,
        "usual_topics": USUAL_TOPICS,
    }


def _settings(shelved: Shelved, form: Form) -> Notice:
    """Only what was changed on the page is written, so that an old tab cannot put an old value back."""
    changed = {key: form[key] for key in SETTINGS if key in form and form[key] != form.get(f"was {key}")}
    if not changed:
        return Notice("Nothing was changed.")
    change_settings(shelved.path, changed, "override" in form)
    if changed.keys() & {"thread", "timezone", "cookies"}:
        office().read(shelved.path)
    return Notice("The settings are saved.")


def _roles(shelved: Shelved, form: Form) -> Notice:
    players = load(shelved.path).players
    set_roles(
        shelved.path,
        [form[f"role of {player.name}"] for player in players],
        [form.get(f"side of {player.name}", "") for player in players],
        "override" in form,
    )
    return Notice("The roles are saved.")


def _read(shelved: Shelved, form: Form) -> Notice:
    if not office().read(shelved.path):
        return Notice("The thread is being read. This page shows the new posts as soon as they are in.")
    failed = office().watcher.health(shelved.path).error is not None
    return Notice("That did not work. This page says why." if failed else "The thread has been read.", failed)


def _log_in(shelved: Shelved, form: Form) -> Notice:
    clock = office().shelf.clock
    outcome = logins.log_in(shelved.path, load(shelved.path), form["login"].strip(), form["password"], clock)
    if not outcome.needed:
        return Notice("Guests can read this thread, so no login is needed. Nothing was changed.")
    clock.sleep(LOGIN_GAP_SECONDS)
    office().read(shelved.path)
    where = "in your system’s keyring" if outcome.kept else "until mafiamod stops, since no keyring was found"
    return Notice(f"You are logged in. The password is kept {where}.")


def _log_out(shelved: Shelved, form: Form) -> Notice:
    file = load(shelved.path)
    if file.login:
        logins.forget(shelved.path, file, file.login)
    return Notice("The thread is read as a guest from now on.")


def _add_alert(shelved: Shelved, form: Form) -> Notice:
    topics = [topic for topic in TOPICS if f"on {topic}" in form]
    if not topics:
        raise InputError("Tick at least one thing to be told of.")
    alerts.add_destination(shelved.path, form["url"], topics)
    return Notice("The destination is added. Send it a test.")


def _alert_number(file: GameFile, form: Form) -> int:
    """By its address, since the numbers shift when one is removed."""
    for number, alert in enumerate(file.alerts, 1):
        if office().digest(alert.url) == form["alert"]:
            return number
    raise Stale


def _test_alert(shelved: Shelved, form: Form) -> Notice:
    file = load(shelved.path)
    (delivery,) = try_destinations(file, _alert_number(file, form))
    return Notice(delivery.problem or "The test alert was sent.", delivery.problem is not None)


def _remove_alert(shelved: Shelved, form: Form) -> Notice:
    with office().ruling:
        alerts.remove_destination(shelved.path, _alert_number(load(shelved.path), form))
    return Notice("The destination is removed.")


CHANGES: dict[str, Callable[[Shelved, Form], Notice]] = {
    "settings": _settings,
    "roles": _roles,
    "read": _read,
    "log-in": _log_in,
    "log-out": _log_out,
    "add-alert": _add_alert,
    "test-alert": _test_alert,
    "remove-alert": _remove_alert,
    "put-back": losses.put_back,
    "let-go": losses.let_go,
    "give-up-store": losses.give_up_store,
}
