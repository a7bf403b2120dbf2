"""Invented hand-run games under random house rules. The moderator here keeps the votes without any of mafiamod."""

import html
import random
from datetime import UTC, datetime, timedelta

from assistant.model.post import Post, Thread

MOD = "Hollow Oak"
NOBODY = "No Elimination"
NAMES = (
    "Marigold", "Quillfeather", "Foxglove", "Pike", "Cinnabar", "Juniper77", "Thistledown", "Ember Rook", "Wallaby",
    "old_badger", "Sorrel", "NightHeron", "Tamarind", "Dr Gudgeon", "lapwing",
)  # fmt: skip
RED = '<span style="color:#cc0000">{}</span>'
TAG = '<span class="bbvote">{}</span>'
STYLES = {
    "tag": ([TAG.format("VOTE: {}")], [TAG.format("UNVOTE: ")]),
    "bold": (["<b>Vote: {}</b>", "<strong>vote {}</strong>", "<b>VOTE: {}</b>"], ["<b>Unvote</b>"]),
    "hashes": (["##vote {}", "<b>##Vote: {}</b>", "##Vote {}"], ["##unvote", "<b>##Unvote</b>"]),
    "slash": (["/vote {}", "/vote @{}"], ["/unvote"]),
    "colour": ([RED.format("Vote: {}"), RED.format("vote {}")], [RED.format("Unvote")]),
    "coloured name": ([RED.format("{}")], [RED.format("Unvote"), RED.format("retract")]),
    "plain": (["Vote: {}", "vote {}", "VOTE: {}"], ["Unvote", "unvote"]),
    "brackets": (["[V]{}[/V]", "[v]{}[/v]"], ["[UNV]", "[UNV][/UNV]"]),
    "bot": (["@TallyBot vote {}", "@tallybot vote @{}"], ["@TallyBot unvote"]),
    "lynch": (["!lynch {}"], ["!unlynch", "!unvote"]),
    "own": (["!noose {}"], ["!unnoose", "!unvote"]),
}
"""How votes and unvotes are typed. In one game of five a second style counts too."""
_STRAYS = {"bold": ("plain", "slash"), "plain": (), "tag": ("bold", "plain", "slash")}
_TALK = (
    "I have a bad feeling about {}.", "{} has been quiet today.", "Why would you vote {}?", "Back later, busy day.",
    "I might vote {} if nothing changes.", "<b>{}</b>, who do you suspect?", "{} voted early, which I like.",
    "That wagon is moving too fast.", "Can we get a vote count?", "I think {} is town.",
)  # fmt: skip
_LAYOUTS = (
    ("<b>Vote count {day}.{number}</b>", "{target} ({n}): {voters}", "Not voting ({n}): {voters}", ", "),
    ("<u>Day {day} Vote Count</u>", "<b>{target}</b> - {n} ({voters})", "<b>Not Voting</b> - {n} ({voters})", ", "),
    ("Votecount", "[{n}] {target}: {voters}", "[{n}] Not voting: {voters}", ", "),
    ("<b>Current vote tally</b>", "{target} [{n}] - {voters}", "No vote [{n}] - {voters}", " | "),
    ("Day {day} votecount", "<b>{target} ({n}):</b> {voters}", "", ", "),
    ("VC #{number}", "{n} votes {target} ({voters})", "Not voting: {voters}", "; "),
)


class HouseGame:
    """Played up to a random post. `votes` and `hammered` are then the true count."""

    def __init__(self, seed, hammer=None, style=None, slips=1 / 20):
        self.dice = dice = random.Random(f"house {seed}")
        self.hammer = dice.random() < 0.55 if hammer is None else hammer
        self.by_plurality = not self.hammer or dice.random() < 0.4
        self.half_is_enough, self.can_take_back = dice.random() < 0.3, dice.random() < 0.7
        self.is_locked = dice.random() < 0.05 and style is None
        self.style = style or dice.choice(list(STYLES))
        self.strays = [each for each in _STRAYS.get(self.style, ("bold", "plain")) if each != self.style]
        self.also = self.strays.pop(0) if self.strays and dice.random() < 0.2 else self.style
        self.layout, self.says_needed, self.slips = dice.choice(_LAYOUTS), dice.random() < 0.6, slips
        self.living = dice.sample(NAMES, dice.randint(9, 14))
        self.posts, self.time = [], datetime(2026, 3, 2, tzinfo=UTC)
        self.post(MOD, "Welcome to the game!", "Players:", *(f"{n}. {name}" for n, name in enumerate(self.living, 1)))
        last = dice.randint(1, 3)
        for day in range(1, last + 1):
            self.play(day, dice.randint(15, 130) if day == last else dice.randint(70, 150))
            if day < last:
                self.night()

    @property
    def thread(self):
        return Thread(self.posts)

    def post(self, author, *lines):
        self.time += timedelta(minutes=self.dice.randint(2, 60))
        number = len(self.posts)
        self.posts.append(Post(number, str(5000 + number), author, time=self.time, html="<br>".join(lines)))

    def play(self, day, length):
        self.day, self.number, self.votes, self.hammered = day, 0, {}, None
        self.post(MOD, f"<b>Day {day} begins.</b>")
        self.suspects = [*self.dice.sample(self.living, 2), *[NOBODY] * (self.dice.random() < 0.25)]
        until_count = self.dice.randint(10, 25)
        for _ in range(length):
            self.take_turn(self.dice.choice(self.living))
            if self.hammered:
                for _ in range(self.dice.randint(0, 4)):  # Twilight.
                    self.take_turn(self.dice.choice(self.living))
                return
            if not (until_count := until_count - 1):
                self.count()
                until_count = self.dice.randint(10, 25)

    def take_turn(self, player):
        dice = self.dice
        lines = [dice.choice(_TALK).format(dice.choice(self.living))]
        if dice.random() < 0.35:
            is_stray = self.strays and dice.random() < 0.06
            style = dice.choice(self.strays) if is_stray else self.also if dice.random() < 0.2 else self.style
            may_twice = style != "coloured name" and not self.is_locked
            wanted = [self.choice(player) for _ in range(1 + (dice.random() < 0.04 and may_twice))]
            lines += [self.typed(style, target) for target in wanted]
            if not is_stray and not self.hammered:
                self.cast(player, wanted)
        self.post(player, *lines)

    def choice(self, player):
        if player in self.votes and self.dice.random() < 0.15:
            return None
        return self.dice.choice(self.suspects if self.dice.random() < 0.65 else self.living)

    def typed(self, style, target):
        votes, unvotes = STYLES[style]
        if target is None:
            return self.dice.choice(unvotes)
        short = [target[:5]] if len(target) > 8 and " " not in target and "_" not in target else []
        names = ["No Lynch", "no elim"] if target == NOBODY else [target, target, target.lower(), *short]
        return self.dice.choice(votes).format(html.escape(self.dice.choice(names)))

    def cast(self, player, targets):
        for place, target in enumerate(targets, 1):
            if self.is_locked and player in self.votes:
                return
            self.votes.pop(player, None)
            self.votes |= {player: target} if target else {}
            alive, on_it = len(self.living), list(self.votes.values()).count(target)
            needed = (alive + 1) // 2 if target == NOBODY and self.half_is_enough else alive // 2 + 1
            if self.hammer and on_it >= needed and (place == len(targets) or not self.can_take_back):
                self.hammered = target
                return

    def count(self, *more):
        votes = dict(self.votes)
        if self.dice.random() < self.slips:
            votes[self.dice.choice(self.living)] = self.dice.choice([None, *self.living[:3]])
        self.number += 1
        heading, row, idle_row, comma = self.layout
        lines = [heading.format(day=self.day, number=self.number)]
        for target in (*dict.fromkeys(filter(None, votes.values())), None):
            voters = [name for name in self.living if votes.get(name) == target]
            form = row if target else idle_row
            name = "No Lynch" if target == NOBODY else target
            lines += [form.format(target=name, n=len(voters), voters=comma.join(voters))] if voters and form else []
        alive = len(self.living)
        needed = f"With {alive} alive, it takes {alive // 2 + 1} to lynch." if self.hammer else f"{alive} alive."
        self.post(MOD, *lines, *[needed] * self.says_needed, *more)

    def night(self):
        wagons = list(self.votes.values())
        most = max(dict.fromkeys(wagons), key=wagons.count, default=NOBODY)
        out = self.hammered or (most if self.by_plurality else NOBODY)
        self.count("Nobody is lynched today." if out == NOBODY else f"{out} has been lynched.", "Night falls.")
        self.living = [name for name in self.living if name != out]
        self.time += timedelta(hours=24)
        killed = self.living.pop(self.dice.randrange(len(self.living)))
        self.post(MOD, f"{killed} was killed in the night.")
