"""The seats, and who held each when."""

from dataclasses import dataclass, field

from assistant.infer.findings import NEVER
from assistant.infer.posts.moderator_posts import ModeratorPost
from assistant.infer.posts.statements import DEATHS
from assistant.infer.roster.early_exits import meet_the_voted_out
from assistant.infer.roster.people import People
from assistant.infer.roster.replacements import Handover, told_handovers
from assistant.infer.roster.starters import find_starters
from assistant.model.post import Post
from assistant.model.seat import Seat

_RECENT_NOTICES = 8


@dataclass(eq=False)
class Chair:
    """One seat of the game, with all its holders."""

    first: Seat
    handovers: list[Handover] = field(default_factory=list)

    @property
    def holders(self) -> list[Seat]:
        return [self.first, *(each.new for each in self.handovers)]

    def holder_at(self, number: int) -> Seat:
        return next((each.new for each in reversed(self.handovers) if each.post.number <= number), self.first)

    def since(self, person: Seat | None) -> int:
        return next((each.post.number for each in self.handovers if each.new is person), -1)

    def hand_over(self, handover: Handover) -> None:
        """From the present holder, whoever the moderator named, and never before they had it."""
        posts = [each.post for each in (*self.handovers[-1:], handover)]
        if self.holders[-1] is not handover.new:
            self.handovers.append(handover._replace(old=self.holders[-1], post=max(posts, key=lambda p: p.number)))


class Seating:
    def __init__(self, people: People, size: int | None) -> None:
        """`size` is the number of seats, where the setup fixes it."""
        self.people = people
        meet_the_voted_out(people)
        self._told = told_handovers(people)
        starters, self.source = find_starters(people, self._told, size)
        self.chairs = [Chair(person) for person in starters]
        self._hand_over()

    def chair_of(self, person: Seat | None, number: int = NEVER) -> Chair | None:
        """The seat that this person holds or last held at a post, or else the one that they will."""
        theirs = [chair for chair in self.chairs if person in chair.holders]
        held = [chair for chair in theirs if chair.since(person) <= number]
        return max(held, key=lambda chair: chair.since(person)) if held else next(iter(theirs), None)

    def _hand_over(self) -> None:
        """The told replacements, and between them those that only the counts show."""
        heirs = {each.new for each in self._told}
        steps: list[tuple[int, Handover | Seat]] = [(each.post.number, each) for each in self._told]
        steps += [
            (post.number, who) for who in self.people.all if who not in heirs and (post := self.people.arrival(who))
        ]
        for number, step in sorted(steps, key=lambda step: step[0]):
            if isinstance(step, Seat):
                self._seat_newcomer(step)
            elif chair := self.chair_of(step.old, number):
                chair.hand_over(step)
            else:
                self._seat_newcomer(step.new)

    def _seat_newcomer(self, person: Seat) -> None:
        """Into the seat whose holder left the counts as this person entered them."""
        post, counts = self.people.arrival(person), self.people.counts_with(person)
        # A name that stands in one count and never posts is a slip of the pen.
        if not post or len(counts) < (1 if self.people.posts_of(person) else 2) or self.chair_of(person):
            return
        entry = next((count for count in counts if count.is_full), counts[0])
        left = [chair for chair in self.chairs if self._was_left(chair, post, entry)]
        if chair := max(left, key=lambda chair: self._signs_of_leaving(chair, post), default=None):
            old = chair.holders[-1]
            why = f"The count in post {entry.number} has {person.name}, and no longer {old.name}."
            chair.hand_over(Handover(old, person, post, None, why))

    def _was_left(self, chair: Chair, arrival: Post, entry: ModeratorPost) -> bool:
        people, holder = self.people, chair.holders[-1]
        if holder in entry.votes or sum(count.number > entry.number for count in people.counts_with(holder)) > 1:
            return False
        if any(each.old is holder and each.post.number >= arrival.number for each in self._told):
            return False
        since = self._last_counted(chair, entry.number)
        notices = [each for each in people.notices if max(since, people.first_vote) <= each.number <= entry.number]
        died = any(said.kind in DEATHS and said.who in chair.holders for notice in notices for said in notice.said)
        return not died and sum(count.is_full and since < count.number < arrival.number for count in people.counts) < 2

    def _signs_of_leaving(self, chair: Chair, arrival: Post) -> tuple[bool, bool, int]:
        """A replacement was sought for the holder, they vote no more, and they were counted until lately."""
        holder = chair.holders[-1]
        before = [notice for notice in self.people.notices if notice.number <= arrival.number][-_RECENT_NOTICES:]
        lines = (line for notice in before for line in notice.lines if "replac" in line.lower())
        sought = any(holder in self.people.names.split(line, [holder]) for line in lines)
        silent = not any(post.number > arrival.number for post in self.people.votes_of(holder))
        return sought, silent, self._last_counted(chair, arrival.number)

    def _last_counted(self, chair: Chair, before: int) -> int:
        holder = chair.holders[-1]
        return max([chair.since(holder), *(n.number for n in self.people.counts_with(holder) if n.number < before)])
