"""What the desk lists as due, and how much of that may be on the screen while secrets are hidden."""

from dataclasses import dataclass, field

from assistant.game.drafts import announcements, counts
from assistant.game.drafts.agenda import Agenda, deadline_passed, due
from assistant.game.drafts.audit import Audit, audits
from assistant.game.drafts.cautions import cautions
from assistant.game.drafts.draft import Draft
from assistant.game.drafts.messages import Message
from assistant.game.drafts.reminders import reminders
from assistant.game.game import Game
from assistant.game.learning.offer import RulesOffer, open_offer
from assistant.game.manage.assumptions import Assumptions, open_assumptions
from assistant.game.reports.activity import Activity, PlayerQuestion, activity, open_questions, prod
from assistant.game.rulings.flags import open_flags
from assistant.game.rulings.player_requests import PlayerRequest, open_requests
from assistant.game.rulings.suggestions import Suggestion, suggestions
from assistant.gamefile import checks
from assistant.model.plumbing.remembering import remembered
from assistant.model.post import Post
from assistant.model.text import counted
from assistant.public.knowledge import has_untold_news
from assistant.rules.records import Flag


@dataclass
class Todo:
    sealed: str = ""
    """Why the next step is private. All else is then left empty: even a gap could tell that the game is won."""
    agenda: Agenda = field(default_factory=Agenda)
    messages: list[Message] = field(default_factory=list)
    """Unsent. With secrets hidden only the role messages: who gets a result is a secret."""
    flags: list[Flag] = field(default_factory=list)
    suggestions: list[Suggestion] = field(default_factory=list)
    offer: RulesOffer | None = None
    """House rules that fit the moderator's counts better."""
    offered_at: Post | None = None
    questions: list[PlayerQuestion] = field(default_factory=list)
    prods: list[Activity] = field(default_factory=list)
    requests: list[PlayerRequest] = field(default_factory=list)
    to_replace: list[Activity] = field(default_factory=list)
    differing: list[Audit] = field(default_factory=list)
    """The last hand-made count, if the thread disagrees with it."""
    skipped: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    """Why the count may be wrong although no post is flagged."""
    assumed: Assumptions = field(default_factory=lambda: Assumptions([], []))
    """It comes from the thread alone, so it is listed even while the rest is sealed."""

    @property
    def summary(self) -> list[str]:
        """In a few words each, for the list of games."""
        numbers = {
            "{} to make": (sum(not draft.optional for draft in self.agenda.drafts), "post"),
            "{} to check": (len(self.flags) + len(self.suggestions) + len(self.differing), "post"),
            "{} to look at": (len(self.offer.reasons) if self.offer else 0, "house rule"),
            "{} waiting": (len(self.agenda.orders), "order"),
            "{}": (len(self.questions), "question"),
            "{} due": (len(self.prods), "prod"),
            "{} to rule on": (len(self.requests), "request"),
            "{} to replace": (len(self.to_replace), "player"),
            "{} skipped": (len(self.skipped), "ruling"),
            "{} to read": (len(self.cautions), "warning"),
            "{} to settle": (len(self.assumed.doubts) + bool(self.assumed.facts), "assumption"),
        }
        words = [form.format(counted(number, noun)) for form, (number, noun) in numbers.items() if number]
        if self.messages:  # Their number may be that of the mafia.
            words.append("Messages to send")
        return words + ["Waiting for you"] * bool(self.agenda.waiting) + [self.sealed] * bool(self.sealed)


def is_sealed(game: Game, agenda: Agenda | None = None) -> bool:
    """Whether what comes next depends on anything that the thread does not know."""
    state = game.state
    untold = has_untold_news(state)
    if state.over or not (state.day or state.in_night_zero or untold):
        return False
    if untold or not state.is_day:
        return True
    agenda = agenda or due(game)
    return bool(agenda.unsettled) or any(draft.acts for draft in agenda.drafts)


def _occasion(game: Game) -> str:
    """From what anyone can see in the thread: the votes, the signups and the clock."""
    state = game.state
    if untold := [news for news in state.news if not news.told and (news.ballot or news.kind == "locations")]:
        what = "A minigame’s result" if untold[0].location else f"The end of Day {untold[0].day}"
        return f"{what} {'needs checking' if any(news.holds for news in untold) else 'is ready to post'}"
    if state.is_day and deadline_passed(game):
        return "The deadline has passed"
    return "The next step is private"


def todo(game: Game, shown: bool) -> Todo:
    state, agenda = game.state, due(game)
    if not shown and is_sealed(game, agenda):
        return Todo(sealed=_occasion(game), assumed=open_assumptions(game.path))
    unsent = [message for message in agenda.messages if not message.sent]
    unsent.sort(key=lambda message: bool(message.missing))
    last = [] if state.over else audits(state, state.day)[-1:]
    rows, offer = activity(game), open_offer(game)
    return Todo(
        agenda=agenda,
        assumed=open_assumptions(game.path),
        messages=[message for message in unsent if shown or message.draft.key.startswith("role ")],
        flags=agenda.holds + _without(open_flags(game), agenda.holds),
        suggestions=suggestions(game),
        offer=offer,
        offered_at=offer and next(post for post in state.moderator_posts if post.id == offer.post_id),
        questions=open_questions(game),
        prods=[row for row in rows if row.prod_due],
        requests=open_requests(game),
        to_replace=[row for row in rows if row.replacement_due],
        differing=[audit for audit in last if audit.differences and not audit.ours and not offer],
        skipped=_skipped(game),
        cautions=[words for words in (*checks.cautions(game.file), *cautions(game)) if words not in agenda.waiting],
    )


def _without(flags: list[Flag], others: list[Flag]) -> list[Flag]:
    # A guess is made into a flag anew each time that it is asked for.
    listed = {(other.place, other.kind, other.reason) for other in others}
    return [flag for flag in flags if (flag.place, flag.kind, flag.reason) not in listed] if listed else flags


@remembered
def _skipped(game: Game) -> list[str]:
    return [entry.keys["text"] for entry in game.state.refusals]


def on_request(game: Game) -> list[Draft]:
    """The public drafts that can be had at any time."""
    state = game.state
    drafts = [counts.count(game)] if state.day else [announcements.confirmations(game)]
    drafts += [counts.correction(game, audit) for audit in audits(state, state.day)[-1:] if audit.differences]
    return [*drafts, announcements.opening(game)]


def every_draft(game: Game) -> list[Draft]:
    """All that a page can offer, so that a form can name one by its key."""
    agenda = due(game)
    prods = [prod(game, row.seat) for row in activity(game)]
    private = [*(message.draft for message in agenda.messages), *reminders(game)]
    return [*agenda.drafts, *private, *on_request(game), *prods]
