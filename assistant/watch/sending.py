"""Alerts out, through Apprise."""

from collections import defaultdict
from collections.abc import Container
from typing import NamedTuple

from assistant.game.manage.alerts import UNKNOWN_ADDRESS, Destination, destinations
from assistant.model.schema.gamefile import GameFile
from assistant.store import ledger
from assistant.store.database import Store

MAX_BODY = 1000
_HARMLESS = str.maketrans({"@": "＠", "<": "‹", ">": "›", "`": "'"} | dict.fromkeys(map(chr, range(32)), " "))
_NOT_TAKEN = "The destination could not be reached, or refused the alert. Check its address and your connection."


class Delivery(NamedTuple):
    destination: Destination
    problem: str | None
    """None if it arrived. It never holds the address."""


def harmless(text: str) -> str:
    """Chat services read `@everyone`, `<!channel>` and `[words](link)` as commands, whoever wrote them."""
    return text[:MAX_BODY].translate(_HARMLESS).replace("](", "] (")


def send(url: str, title: str, body: str) -> str | None:
    """Returns what went wrong, if anything did."""
    from apprise import Apprise, AppriseAsset, NotifyFormat

    # No logo: the service would fetch it from another site.
    sender = Apprise(asset=AppriseAsset(app_id="mafiamod", app_desc="mafiamod", image_url_mask="", image_url_logo=""))
    if not sender.add(url):
        return UNKNOWN_ADDRESS
    return None if sender.notify(body=body, title=title, body_format=NotifyFormat.TEXT) else _NOT_TAKEN


def try_destinations(file: GameFile, number: int | None = None) -> list[Delivery]:
    """Send a test alert to one destination, or to all."""
    return [
        Delivery(
            each, send(alert.url, harmless(file.title), f"This is a test. You will hear of: {', '.join(alert.on)}.")
        )
        for each, alert in zip(destinations(file), file.alerts, strict=True)
        if number in (None, each.number)
    ]


def deliver(store: Store, file: GameFile, down: Container[int] = ()) -> list[Delivery]:
    """Send what waits in the outbox. Returns the destinations that failed: their alerts wait, as for those `down`."""
    letters = defaultdict(list)
    for letter in ledger.waiting(store):
        letters[letter.destination].append(letter)
    failed = []
    for each, alert in zip(destinations(file), file.alerts, strict=True):
        own = letters.pop(ledger.destination_of(alert.url), [])
        if each.number not in down and (problem := _deliver_to(store, alert.url, own)):
            failed.append(Delivery(each, problem))
    for letter in (letter for to_nobody in letters.values() for letter in to_nobody):
        ledger.strike_off(store, letter)
    return failed


def _deliver_to(store: Store, url: str, letters: list[ledger.Letter]) -> str | None:
    """In order. After a failure one more is tried, so that an alert which is always refused holds up no other."""
    problems: list[str] = []
    while letters and len(problems) < 2:
        letter = letters.pop(0)
        # Written first: with a store that could not record the sending, every poll would send it again.
        ledger.note_attempt(store, letter)
        if problem := send(url, letter.title, letter.body):
            problems.append(problem)
            letters.sort(key=lambda letter: letter.attempts)
        else:
            ledger.strike_off(store, letter)
    return problems[0] if problems else None
