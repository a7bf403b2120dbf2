"""Invented hand-run threads."""

from assistant.game.adopting import work_out
from assistant.model.post import Thread
from tests.games import FIVE, MOD, Table

SEVEN = [*FIVE, "Juniper77", "Thistledown"]


class HandRun(Table):
    def mod(self, *lines, author=MOD):
        return self.post(author, "<br>".join(lines))

    def open(self, players=SEVEN, *more):
        return self.mod("Welcome!", *more, "Players", *(f"{n}. {name}" for n, name in enumerate(players, 1)))

    def talk(self, *players):
        for player in players:
            self.post(player, "Hello.")
        return self

    def wait(self, hours):
        self.clock.sleep(hours * 3600)
        return self

    def tally(self, living, *more, heading="Vote count", **wagons):
        rows = [f"{target} ({len(voters)}): {', '.join(voters)}" for target, voters in wagons.items()]
        idle = [name for name in living if not any(name in voters for voters in wagons.values())]
        return self.mod(heading, *rows, f"Not voting ({len(idle)}): {', '.join(idle)}", *more)

    def adopted(self, **hints):
        return work_out(Thread(list(self.posts)), **hints)

    def events(self, *types, **hints):
        events = self.adopted(**hints).game.file.events
        return [(e.type, e.post, getattr(e, "player", getattr(e, "number", None))) for e in events if e.type in types]

    def living(self, **hints):
        return [seat.name for seat in self.adopted(**hints).game.state.living]


def day_one():
    """Seven players. Posts 0 to 4: the opening, the dawn, two votes on Pike, and a count."""
    thread = HandRun().open().dawn().vote("Pike", "Marigold", "Foxglove")
    return thread.tally(SEVEN, Pike=["Marigold", "Foxglove"])


def hammered():
    """Posts 5 and 6 give Pike the majority."""
    return day_one().vote("Pike", "Cinnabar", "Juniper77")


def without(*names):
    return [name for name in SEVEN if name not in names]
