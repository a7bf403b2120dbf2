"""House rules on trial: the game is replayed under each, and held against the posted counts."""

from bisect import bisect
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from assistant.game.drafts.audit import Audit, CountsRead, audits
from assistant.game.learning import hammer
from assistant.game.learning.candidates import NO_HAMMER, STYLE, RuleChange, candidates
from assistant.game.learning.habits import Habits
from assistant.model.post import Post
from assistant.model.seat import Seat
from assistant.model.text import first_few
from assistant.rules.replay import replay
from assistant.rules.state import State
from assistant.rules.timeline import place_events

ENOUGH = 2
"""One vote that a rule would explain may also be a slip of the moderator's."""
_MOST_CHANGES = 4
_MOST_POSTS_NAMED = 3


class Standing(NamedTuple):
    """The present count, in terms that are the same in every replay."""

    day: int
    votes: frozenset[Hashable]
    choices: tuple[Hashable, ...]


class AuditedReplay:
    """A replay, and where the posted counts dispute it."""

    def __init__(self, state: State, known: CountsRead) -> None:
        self.state, self.known = state, known
        self.counts = audits(state, known=known)
        self.agreeing = [count for count in self.counts if not count.differences]
        self.disputes = {
            (count.post.id, self._place(each.voter)): (count.day, self._place(each.voter), self._place(each.listed))
            for count in self.counts
            for each in count.differences
        }
        """For a count and a voter, what is disputed: a vote that is overlooked for ten counts is one dispute."""

    @property
    def disputed(self) -> int:
        return len(set(self.disputes.values()))

    @property
    def in_question(self) -> set[str]:
        """The ids of today's posts, and of a disputed voter's posts on that day."""
        state = self.state
        dawns = [dawn.place.number for dawn in state.day_starts]
        disputed = {(each.voter, bisect(dawns, c.post.number - 1)) for c in self.counts for each in c.differences}
        disputed |= {(seat, len(dawns)) for seat in state.seats if not state.won}
        posts = ((seat, post) for seat, own in state.posts_by.items() for post in own)
        return {post.id for seat, post in posts if (seat, bisect(dawns, post.number)) in disputed}

    def _place(self, who: Seat | frozenset[Seat] | str | None) -> Hashable:
        if isinstance(who, frozenset):
            return frozenset(map(self._place, who))
        return self.state.seats.index(who) if who in self.state.seats else getattr(who, "name", who)

    @property
    def standing(self) -> Standing:
        ballots = self.state.ballots
        votes = frozenset((self._place(c.voter), self._place(c.target)) for b in ballots for c in b.casts.values())
        return Standing(self.state.day, votes, tuple(self._place(ballot.choice) for ballot in ballots))


class Trial(NamedTuple):
    change: RuleChange
    after: AuditedReplay
    mended: list[Audit]
    """The counts that agree only with the change."""
    gained: int
    lost: int
    """The disputes that it settles in those counts, and those that it starts."""
    sign: str = ""
    """What else speaks for it."""
    is_barred: bool = False
    """Its gain is more likely to have another cause."""

    @property
    def lead(self) -> int:
        return self.gained - self.lost

    @property
    def is_clearly_better(self) -> bool:
        return self.lead >= ENOUGH and 2 * self.gained >= 3 * self.lost and not self.is_barred

    @property
    def is_better(self) -> bool:
        return self.is_clearly_better or (bool(self.gained or self.sign) and not (self.lost or self.is_barred))

    @property
    def evidence(self) -> str:
        numbers = [str(count.post.number) for count in self.mended]
        if len(numbers) == 1:
            return f"The count in post {numbers[0]} would agree with the thread if {self.change.words}"
        posts = first_few(numbers, _MOST_POSTS_NAMED)
        return f"These {len(numbers)} counts would agree with the thread if {self.change.words} (posts {posts})"


@dataclass(frozen=True)
class Fit:
    before: AuditedReplay
    best: AuditedReplay
    kept: list[Trial]
    rejected: list[Trial]
    """Each tried against the best."""

    @property
    def rules(self) -> dict[str, object]:
        return dict(trial.change for trial in self.kept)


def fit(before: AuditedReplay, posts: Sequence[Post], habits: Habits, *, has_chosen: bool) -> Fit:
    """Keep the change that explains most, again and again. Rules that somebody `has_chosen` need more to unseat."""
    posts = _that_may_act(before.state, posts, habits)
    best = before
    kept: list[Trial] = []
    while True:
        is_far_off = best.disputed >= ENOUGH and 2 * len(best.agreeing) <= len(best.counts)
        trials = [_try(change, best, posts) for change in candidates(best.state, habits, best.in_question, is_far_off)]
        trials = [_with_habit(trial, best, habits) for trial in trials]
        better = [trial for trial in trials if (trial.is_clearly_better if has_chosen else trial.is_better)]
        better = [trial for trial in better if trial.mended or not has_chosen]
        narrowest = sorted(better, key=lambda trial: (-trial.lead, len(trial.after.state.moves)))
        chosen = narrowest[:1] or _pair(trials, best, posts)
        if not chosen or len(kept) >= _MOST_CHANGES:
            return Fit(before, best, kept, trials)
        kept += chosen
        best = kept[-1].after


def _with_habit(trial: Trial, best: AuditedReplay, habits: Habits) -> Trial:
    styles = best.state.rules.vote_style
    return trial._replace(sign=habits.sign_for(trial.change.value, styles)) if trial.change.key == STYLE else trial


def _pair(trials: list[Trial], best: AuditedReplay, posts: Sequence[Post]) -> list[Trial]:
    """The right style may let in votes that make majorities, and so seem wrong until the hammer goes too."""
    styles = [trial for trial in trials if trial.change.key == STYLE and trial.gained >= ENOUGH]
    if not styles or not best.state.rules.hammer:
        return []
    first = max(styles, key=lambda trial: trial.lead)
    second = _try(NO_HAMMER, first.after, posts)
    return [first, second] if second.is_clearly_better and second.after.disputed + ENOUGH <= best.disputed else []


def _that_may_act(state: State, posts: Sequence[Post], habits: Habits) -> list[Post]:
    """Most posts are talk under any rules, and need not be read again."""
    ids = habits.worded | state.steps.keys() | {post.id for post in state.moderator_posts}
    ids |= {post.id for post in posts if post.edits or "mafiamod" in post.html}
    ruled = {placed.before + step for placed in place_events(state.file.events, posts) for step in (-1, 0)}
    return [post for index, post in enumerate(posts) if post.id in ids or index in ruled or post is posts[-1]]


def _try(change: RuleChange, before: AuditedReplay, posts: Sequence[Post]) -> Trial:
    file = before.state.file
    rules = file.rules.model_copy(update={change.key: change.value})
    events = (*file.events, *(hammer.day_ends(before.state) if change == NO_HAMMER else ()))
    after = AuditedReplay(replay(file.model_copy(update={"rules": rules, "events": events}), posts), before.known)
    disputed = {count for count, _ in before.disputes}
    mended = [count for count in after.agreeing if count.post.id in disputed and not count.ours]
    ids = {count.post.id for count in mended}
    settled = {dispute for (count, _), dispute in before.disputes.items() if count in ids}
    started = {dispute for where, dispute in after.disputes.items() if where not in before.disputes}
    trial = Trial(change, after, mended, len(settled), len(started), is_barred=change.is_rare and len(settled) < ENOUGH)
    return _without_hammer(trial, before) if change == NO_HAMMER else trial


def _without_hammer(trial: Trial, before: AuditedReplay) -> Trial:
    usual, without = before.state, trial.after.state
    if shown := next((count for count in trial.after.agreeing if hammer.outlives_majority(without, count)), None):
        sign = f"the count in post {shown.post.number} shows a majority, and the day goes on"
        return trial._replace(gained=trial.gained + ENOUGH, sign=sign)
    # A day's last count may take in the votes of twilight, and one misread vote can make a hammer that never fell.
    if hammer.is_spoken_of(usual):
        return trial._replace(is_barred=hammer.days_that_went_on(without, trial.mended) < 2)
    if hammer.days_hammered(usual) > 1 and not hammer.days_that_went_on(without, trial.mended):
        return trial._replace(is_barred=True)
    return trial._replace(sign=hammer.sign_of_none(usual, without) if trial.after.standing != before.standing else "")
