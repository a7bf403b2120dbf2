"""Tonight's offers, from the private topics and the pasted messages. Only `take` makes a ruling of one."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from assistant.game.game import Game
from assistant.game.loading.topics import TopicRecord, keep_message, pasted_messages, topic_records
from assistant.game.offers.meanings import Interpreter, Meaning
from assistant.game.references import find_player
from assistant.game.rulings import nights
from assistant.game.rulings.nights import Answer
from assistant.model.errors import IllegalRuling, InputError
from assistant.model.parts import SIDE_KILL
from assistant.model.plumbing.patterns import regex
from assistant.model.post import Post, is_later
from assistant.model.schema.events import Ruling
from assistant.model.seat import Seat
from assistant.reading.orders import ANY, KILL, Order, own_lines
from assistant.render.night_story import action_words
from assistant.rules.nights import choices
from assistant.rules.nights.actions import is_same
from assistant.rules.nights.sheet import Sheet, Slot
from assistant.rules.records import News
from assistant.store.database import digest

PASTED = "A pasted message"
_SHORT_LINE = 4
"""Words. A longer line with a name in it is talk, where several players meet."""
_SENDER = regex(r"^\W*(?:from|sender|sent by|by)\b:?\s*(.+?)\s*(?:»|\bon \w+ \d|$)", re.IGNORECASE | re.MULTILINE)


class OfferedAnswer(NamedTuple):
    code: str
    """What names it to `take`. It covers the words that were read, so an edit cannot change what it stands for."""
    words: str
    answer: Answer


@dataclass(eq=False)
class Offer:
    where: str
    post: Post
    order: Order
    slot: Slot | None
    choices: list[OfferedAnswer]
    notes: list[str]
    """What the moderator should know first; or where there is no choice, why not."""
    taken_back: bool = False
    overtaken: bool = False
    """By a later order for the same slot, in the same place."""
    entered: OfferedAnswer | None = None
    differs: bool = False
    """Something else is entered for its slot."""

    @property
    def wants_a_look(self) -> bool:
        if self.taken_back:
            return bool(self.entered) and not self.overtaken
        return not (self.overtaken or self.entered)


@dataclass
class Inbox:
    night: int
    topics: list[TopicRecord]
    offers: list[Offer] = field(default_factory=list)

    @property
    def waiting(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.wants_a_look]

    @property
    def others(self) -> list[Offer]:
        return [offer for offer in self.offers if not offer.wants_a_look]


def inbox(game: Game) -> Inbox | None:
    """None unless a night with actions is open. It asks no forum."""
    state = game.state
    if not state.tonight:
        return None
    sheet, found = state.tonight.sheet, Inbox(state.day, topic_records(game.path, game.file, state.roster))
    interpreter = Interpreter(state, sheet)
    places = [(each.topic.name, each.thread.posts, len(each.topic.members) == 1) for each in found.topics]
    for where, posts, is_alone in (*places, (PASTED, pasted_messages(game.path, state.day), True)):
        found.offers += _Conversation(game, sheet, interpreter, where, is_alone).read(posts)
    for offer in found.offers:
        _compare(offer, sheet)
    return found


def _open_inbox(game: Game) -> Inbox:
    if found := inbox(game):
        return found
    raise IllegalRuling("No night with actions is open. Enter them when it has begun.")


def take(game: Game, code: str) -> Ruling:
    found = _open_inbox(game)
    for choice in (choice for offer in found.offers for choice in offer.choices):
        if choice.code == code.strip().lower():
            return nights.enter(game, found.night, *choice.answer)
    raise InputError("That action is not on offer: its post or the night may have changed. Look at the offers again.")


def paste(game: Game, text: str, sender: str | None) -> list[Offer]:
    """Keep a private message, and return what it offers. With no sender, its heading must name one."""
    night, state = _open_inbox(game).night, game.state
    headed = (state.roster.held_by(name) for name in _SENDER.findall(text[:1000]))
    seat = find_player(game, sender) if sender else next(filter(None, headed), None)
    if seat is None:
        raise InputError("The message does not say who sent it. Name the player whom it is from.")
    post = keep_message(game.path, night, seat.name, text)
    return [offer for offer in _open_inbox(game).offers if offer.post.id == post.id]


def _compare(offer: Offer, sheet: Sheet) -> None:
    for choice in offer.choices:
        slot, action = choice.answer
        if slot in sheet.answers and is_same(sheet.answers[slot], action):
            offer.entered = choice
    offer.differs = not offer.entered and offer.slot in sheet.answers


class _Conversation:
    """One topic's posts, in order: a later order overtakes an earlier one, and may lean on it."""

    def __init__(self, game: Game, sheet: Sheet, interpreter: Interpreter, where: str, is_alone: bool) -> None:
        self._game, self._state, self._sheet, self._interpreter = game, game.state, sheet, interpreter
        self._where, self._is_alone = where, is_alone
        self._dawn = self._post_at(self._state.dawn_of(self._state.day))
        self._dusk = self._post_at(self._state.outcome_of(self._state.day))
        self._offers: list[Offer] = []
        self._performers: dict[Slot, Seat] = {}

    def _post_at(self, news: News | None) -> Post | None:
        earlier = (post for post in reversed(self._game.thread.posts) if news and post.number <= news.place.number)
        return (news and news.place.post) or next(earlier, None)

    def _precedes(self, post: Post, mark: Post | None) -> bool:
        return bool(mark and is_later(mark, post))

    def read(self, posts: list[Post]) -> list[Offer]:
        for post in posts:
            if not (self._precedes(post, self._dawn) or self._state.roster.is_moderator(post.author)):
                self._read_post(post)
        return self._offers

    def _read_post(self, post: Post) -> None:
        sender = self._state.roster.named(post.author)
        now = [] if post.deleted else self._orders(post, post.last_html, sender)
        earlier = (order for version in post.versions[:-1] for order in self._orders(post, version, sender))
        gone = [order for order in dict.fromkeys(earlier) if order[:5] not in [each[:5] for each in now]]
        for order in gone:
            if order.kind != "cancel" and (offer := self._offer(post, order, sender)):
                self._take_back(offer, "Its post has been deleted." if post.deleted else "It has been edited out.")
                self._offers.append(offer)
        for order in now:
            if order.kind == "cancel":
                self._cancel(post, order, sender)
            elif offer := self._offer(post, order, sender):
                self._add(offer)

    def _orders(self, post: Post, html: str, sender: Seat | None) -> list[Order]:
        """Before the night, only one that is plainly meant for it."""
        night, is_early = self._state.day, self._precedes(post, self._dusk)
        orders = self._interpreter.reader.read(html)
        if not any(order.whom or order.kind != "act" for order in orders):
            orders += self._bare_names(html, sender)
        return [order for order in orders if order.night == night or not (is_early and not order.firm)]

    def _bare_names(self, html: str, sender: Seat | None) -> list[Order]:
        """Some send only a name, and a home-made part may have any verb."""
        lineup = self._sheet.lineup
        if sender is None or sender not in lineup.living:
            return []
        lines = [line for line, _ in own_lines(html) if not _SENDER.match(line)]
        if not self._is_alone:
            by_hand = any(ability.by_hand for ability in choices.own_powers(lineup, sender))
            lines = [line for line in lines if by_hand and len(line.split()) <= _SHORT_LINE]
        names = self._state.names
        named = {seat: line for line in lines for seat in names.seats_in(line, lineup.living) if seat is not sender}
        typed = [(seat.name, line) for seat, line in named.items()]
        if self._is_alone and len(lines) == 1 and len(lines[0].split()) == 1:
            typed = [(lines[0], lines[0])]
        return [Order("act", ANY, "", True, name, line, False, bare=True) for name, line in typed if len(typed) == 1]

    def _offer(self, post: Post, order: Order, sender: Seat | None) -> Offer | None:
        is_living = sender in self._sheet.lineup.living
        options = self._interpreter.options(order, sender) if sender and is_living else []
        if not options:
            why = "cannot send such an action" if is_living else "is dead"
            problem = f"{sender.name} {why}." if sender else f"{post.author} has no seat."
            return Offer(self._where, post, order, None, [], [problem]) if order.firm and order.whom else None
        slot = self._interpreter.slot_of(options[0])
        if order.kind == "act" and order.verb == KILL and (order.who or order.own):
            self._performers[slot] = options[0].actor
            order = order if order.whom else self._with_last_target(order, slot)
        options.sort(key=lambda option: option.actor is not self._performers.get(self._interpreter.slot_of(option)))
        meaning = self._interpreter.meaning(order, options)
        if meaning is None:
            return None
        answers = dict.fromkeys(meaning.answers)
        offered = [self._choice(post, order, answer) for answer in answers]
        return Offer(self._where, post, order, meaning.slot, offered, self._notes(post, order, meaning))

    def _with_last_target(self, order: Order, slot: Slot) -> Order:
        """For "Ann performs the kill"."""
        last = next((each for each in reversed(self._offers) if each.slot == slot and not each.taken_back), None)
        if last is None or last.order.kind != "act":
            return order._replace(firm=False)
        line = order.line if order.line == last.order.line else f"{last.order.line} … {order.line}"
        return order._replace(whom=last.order.whom, firm=last.order.firm, line=line)

    def _choice(self, post: Post, order: Order, answer: Answer) -> OfferedAnswer:
        slot, action = answer
        words = action_words(action) if action else f"{slot.seat.name} passes" if slot.seat else "No kill"
        words += f" on their {slot.ability.name}" if slot.ability and not action else ""
        return OfferedAnswer(digest(f"{self._state.day} {post.id} {order.line} {slot} {words}")[:6], words, answer)

    def _notes(self, post: Post, order: Order, meaning: Meaning) -> list[str]:
        actions = [answer.action for answer in meaning.answers if answer.action]
        deadline = self._state.deadline.at
        notes = {
            meaning.problem or meaning.note: True,
            "It does not say who performs the kill.": not (order.who or order.own)
            and len({action.actor for action in actions if action.ability.part is SIDE_KILL}) > 1,
            f"It speaks of Night {order.night}.": order.night not in (None, self._state.day),
            "No order was found in it, but it names one player.": order.bare,
            "It has a condition.": order.is_conditional,
            "It was posted before the night began.": self._precedes(post, self._dusk),
            "It has no time, and may be from an earlier night.": self._dawn
            and self._where != PASTED
            and is_later(post, self._dawn) is None,
            "It was posted after the deadline.": deadline and post.time and post.time.tzinfo and post.time > deadline,
            "The post has been edited.": post.edits,
        }
        return [note for note, applies in notes.items() if note and applies]

    def _add(self, offer: Offer) -> None:
        """Nothing doubtful overtakes a plain order, nor anything a post that may have been edited since."""
        for earlier in [each for each in self._offers if offer.slot and each.slot == offer.slot]:
            is_same_post = earlier.post is offer.post
            if is_same_post and earlier.order.whom == offer.order.whom and not earlier.taken_back:
                self._offers.remove(earlier)
            elif earlier.taken_back or (
                (offer.order.firm or not earlier.order.firm)
                and (offer.choices or not earlier.choices)
                and not offer.order.is_conditional
                and (is_same_post or not earlier.post.edits)
            ):
                earlier.overtaken = True
        self._offers.append(offer)

    def _cancel(self, post: Post, order: Order, sender: Seat | None) -> None:
        if sender is None or sender not in self._sheet.lineup.living:
            return
        slots = [self._interpreter.slot_of(option) for option in self._interpreter.options(order, sender)]
        standing = [offer for offer in self._offers if not (offer.taken_back or offer.overtaken)]
        meant = [each for each in standing if (each.slot in slots if order.verb else each.post.author == post.author)]
        for offer in meant[-1:]:
            self._take_back(offer, f"{post.author} took it back: “{order.line}”")

    def _take_back(self, offer: Offer, why: str) -> None:
        offer.taken_back, offer.notes = True, [why]
