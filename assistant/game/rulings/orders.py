"""Taking or dismissing an order that was sent in private. Until one of the two is done, it holds up the dawn."""

from assistant.game.game import Game
from assistant.game.offers.finding import open_inbox
from assistant.game.offers.offer import Inbox, Offer, OfferedAnswer
from assistant.game.rulings import nights
from assistant.model.errors import InputError
from assistant.model.schema import events
from assistant.model.schema.events import Ruling

_NOT_ON_OFFER = "That is not on offer: more may have been sent, or the night has changed. Look at the offers again."


def take(game: Game, code: str, *, override: bool = False) -> Ruling:
    found = open_inbox(game)
    for offer in found.offers:
        for choice in offer.choices:
            if choice.code == code.strip().lower():
                entered = nights.enter(game, found.night, *choice.answer, override=override)
                return entered + _dismissals(found, _settled_by(found, offer, choice))
    raise InputError(_NOT_ON_OFFER)


def dismiss(game: Game, code: str) -> Ruling:
    """What is entered stays as it is, whatever that order and the remarks on it say."""
    found = open_inbox(game)
    for offer in found.waiting:
        if offer.code == code.strip().lower():
            return _dismissals(found, _settled_by(found, offer, offer.entered) if offer.entered else [offer])
    raise InputError(_NOT_ON_OFFER)


def _settled_by(found: Inbox, chosen: Offer, choice: OfferedAnswer) -> list[Offer]:
    """Choosing an order answers the doubts on it, and passes over the others for its action that were shown with it."""
    shown = found.for_slot(chosen.slot) if chosen.stands else [chosen]

    def is_satisfied(offer: Offer) -> bool:
        is_chosen = any(each.words == choice.words for each in offer.choices)
        return is_chosen and offer.stands and not offer.is_in_doubt

    return [offer for offer in shown if not (offer.overtaken or offer.dismissed or is_satisfied(offer))]


def _dismissals(found: Inbox, offers: list[Offer]) -> Ruling:
    return [events.Dismiss(night=found.night, order=key) for key in dict.fromkeys(offer.key for offer in offers)]
