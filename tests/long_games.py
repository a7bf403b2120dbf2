"""An invented game of any length, with all that makes a real one costly to look at."""

import random
from datetime import timedelta

from assistant.game.drafts.first_post import opening
from tests.games import MOD, NINE, Table, paste_all, wheel_roles

TALK = "That is not what you said before, and I would like to know why your vote has not moved since then. "
QUOTE = f"<blockquote><cite>Pike wrote:</cite>{TALK * 3}</blockquote>"
ASIDES = ["@Mod: is a tie settled by lot?", "@Mod: V/LA until Sunday", "<b>Vote: the quiet one</b>", "<b>Unvote</b>"]
POSTS_PER_COUNT = 100
VOTED_OUT = ["Wallaby", "Ember Rook", "Thistledown"]


class LongGame(Table):
    """Half of the posts quote and one in twelve votes, often by a short or misspelt name. One in fifty asks the
    moderator something, or votes for nobody who plays. The moderator counts by hand, and now and then wrongly.
    """

    def __init__(self, posts, days=1, seed=1, **top):
        super().__init__("wheel", wheel_roles(1), {"hammer": False}, timezone="UTC", **top)
        self.chance, self.living, self.votes = random.Random(seed), list(NINE), {}
        self.gap = timedelta(days=5 * days) / posts
        paste_all(self.paste(opening(self.game)))
        for day in range(1, days + 1):
            if day > 1:
                self.dusk().night(day - 1)
                paste_all(self)
            self.day, self.counts = day, 0
            self.chatter(posts * day // days - len(self.posts))

    def post(self, author, body, **fields):
        self.clock.sleep((self.gap - timedelta(hours=1)).total_seconds())
        return super().post(author, body, **fields)

    def chatter(self, posts):
        for _ in range(posts):
            if len(self.posts) % POSTS_PER_COUNT == POSTS_PER_COUNT // 2:
                self.count_by_hand()
            else:
                author = self.chance.choice(self.living)
                talk = QUOTE * self.chance.randint(0, 1) + "<br>".join([TALK] * self.chance.randint(1, 6))
                self.post(author, f"{talk}<br>{self._last_line(author)}")
        return self

    def _last_line(self, author):
        roll = self.chance.random()
        if roll < 1 / 12:
            name = self.votes[author] = self.chance.choice(self.living)
            return f"<b>Vote: {self.chance.choice([name, name, name[:4], name[:-1] + 'x'])}</b>"
        aside = self.chance.choice(ASIDES) if roll > 49 / 50 else ""
        if "Unvote" in aside:
            self.votes.pop(author, None)
        return aside

    def count_by_hand(self):
        self.counts += 1
        votes = dict(self.votes)
        if self.chance.random() < 1 / 20:
            votes[self.chance.choice(self.living)] = self.chance.choice(self.living)
        wagons = {target: [voter for voter in votes if votes[voter] == target] for target in votes.values()}
        wagons["Not voting"] = [name for name in self.living if name not in votes]
        rows = [f"<b>{target}</b> ({len(voters)}): {', '.join(voters)}" for target, voters in wagons.items() if voters]
        return self.post(MOD, "<br>".join([f"<b>Vote count {self.day}.{self.counts}</b>", *rows]))

    def dusk(self):
        self.living.remove(out := VOTED_OUT[self.day - 1])
        self.votes.clear()
        return paste_all(self.now("eliminate", player=out))

    def night(self, number):
        """Everybody passes."""
        for slot in self.game.state.tonight.sheet.unheard:
            keys = {"player": slot.seat.name, "action": "role"} if slot.seat else {"player": "Pike", "action": "kill"}
            self.event("pass", night=number, **keys)
        return self
