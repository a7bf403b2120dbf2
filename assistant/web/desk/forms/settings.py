"""The desk's forms that are no rulings: settings, roles, alerts, the login, and reading the thread."""

from collections.abc import Callable
from typing import Any
from zoneinfo import available_timezones

from assistant.game.learning.offer import open_offer, take
from assistant.game.manage import alerts, logins
from assistant.game.manage.settings import change_settings, settings_for
from assistant.gamefile.load import load
from assistant.model.errors import InputError
from assistant.model.schema.gamefile import SETTINGS, USUAL_TOPICS, GameFile
from assistant.model.schema.setting import FOLDS, as_typed
from assistant.watch.sending import try_destinations
from assistant.web.desk.context import LOGIN_GAP_SECONDS, Feedback, Form, Stale, desk_context, still_there
from assistant.web.desk.forms import cast, losses, publishing, putting_away, sections, taking_over, threads, topics
from assistant.web.served_games import ServedGame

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


def variables(file: GameFile) -> dict[str, Any]:
    values = {name: each.value_in(file) for name, each in SETTINGS.items()} | {"daytalk": bool(file.rules.daytalk)}
    return {
        "settings": settings_for(file),
        **sections.variables(file),
        "folds": FOLDS,
        "fields": {name: as_typed(value) for name, value in values.items()},
        "zones": sorted(available_timezones()),
        "alerts": alerts.destinations(file),
        "alert_ids": [desk_context().digest(alert.url) for alert in file.alerts],
        "topics": TOPICS,
        "usual_topics": USUAL_TOPICS,
    }


def _settings(served_game: ServedGame, form: Form) -> Feedback:
    """Only what was changed on the page is written, so that an old tab cannot put an old value back."""
    changed = {key: form[key] for key in SETTINGS if key in form and form[key] != form.get(f"was {key}")}
    if not changed:
        return Feedback("Nothing was changed.")
    change_settings(served_game.path, changed, "override" in form)
    if changed.keys() & {"thread", "timezone", "cookies"}:
        desk_context().read(served_game.path)
    return Feedback("The settings are saved.")


def _house_rules(served_game: ServedGame, form: Form) -> Feedback:
    with desk_context().ruling:
        game, _ = served_game.look()
        offer = game and open_offer(game)
        if not (game and offer and offer.key == form["key"]):
            raise Stale
        take(game, offer, "override" in form)
    return Feedback("The house rules are changed, and the votes are counted anew.")


def _read(served_game: ServedGame, form: Form) -> Feedback:
    if not desk_context().read(served_game.path):
        return Feedback("The thread is being read. This page shows the new posts as soon as they are in.")
    failed = desk_context().watcher.health(served_game.path).reading_failed
    return Feedback("That did not work. This page says why." if failed else "The thread has been read.", failed)


def _log_in(served_game: ServedGame, form: Form) -> Feedback:
    clock = desk_context().served.clock
    outcome = logins.log_in(served_game.path, load(served_game.path), form["login"].strip(), form["password"], clock)
    if not outcome.needed:
        return Feedback(
            "Guests can read this thread and any private topic of the game, so no login is needed. Nothing was changed."
        )
    clock.sleep(LOGIN_GAP_SECONDS)
    desk_context().read(served_game.path)
    where = "in your system’s keyring" if outcome.kept else "until mafiamod stops, since no keyring was found"
    return Feedback(f"You are logged in. The password is kept {where}.")


def _log_out(served_game: ServedGame, form: Form) -> Feedback:
    file = load(served_game.path)
    if file.login:
        logins.forget(served_game.path, file, file.login)
    return Feedback("The thread is read as a guest from now on.")


def _add_alert(served_game: ServedGame, form: Form) -> Feedback:
    ticked = [topic for topic in TOPICS if f"on {topic}" in form]
    if not ticked:
        raise InputError("Tick at least one thing to be told of.")
    alerts.add_destination(served_game.path, form["url"], ticked)
    return Feedback("The destination is added. Send it a test.")


def _alert_number(file: GameFile, form: Form) -> int:
    """By its address, since the numbers shift when one is removed."""
    return still_there(n for n, alert in enumerate(file.alerts, 1) if desk_context().digest(alert.url) == form["alert"])


def _test_alert(served_game: ServedGame, form: Form) -> Feedback:
    file = load(served_game.path)
    (delivery,) = try_destinations(file, _alert_number(file, form))
    return Feedback(delivery.problem or "The test alert was sent.", delivery.problem is not None)


def _remove_alert(served_game: ServedGame, form: Form) -> Feedback:
    with desk_context().ruling:
        alerts.remove_destination(served_game.path, _alert_number(load(served_game.path), form))
    return Feedback("The destination is removed.")


CHANGES: dict[str, Callable[[ServedGame, Form], Feedback]] = {
    "settings": _settings,
    "house-rules": _house_rules,
    "roles": cast.save,
    "section": sections.save,
    "read": _read,
    "add-thread": threads.add,
    "remove-thread": threads.remove,
    **topics.CHANGES,
    "log-in": _log_in,
    "log-out": _log_out,
    "add-alert": _add_alert,
    "test-alert": _test_alert,
    "remove-alert": _remove_alert,
    "settle": taking_over.settle,
    "publish": publishing.start,
    "unpublish": publishing.stop,
    "archive": putting_away.archive,
    "unarchive": putting_away.unarchive,
    "remove": putting_away.remove,
    "put-back": losses.put_back,
    "let-go": losses.let_go,
    "give-up-store": losses.give_up_store,
}
