"""What the desk's pages cost when nothing has changed, in a long thread over a short one.

    python benchmarks/desk.py [POSTS]

The games are put straight into their stores, and no forum is asked. Before each page the clock moves on, and a poll
finds nothing new. Time is the CPU time of the request alone. The first page includes loading and replaying the game.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.long_games import LongGame
from tests.web.desks import SHOWN
from tests.web.stored_desk import LINK, StoredDesk

SHORT, ROUNDS = 500, 15
PAGES = {"Now": "", "Now, with secrets": SHOWN, "The list of games": "/"}


def past_the_deadline(posts: int) -> LongGame:
    game = LongGame(posts, days=2, thread=LINK).vote("Pike", "Marigold", "Foxglove", "Cinnabar", "Juniper77")
    return game.now("deadline", at=game.clock.now())


SCENES: dict[str, Callable[[int], LongGame]] = {
    "On the third day": lambda posts: LongGame(posts, days=3, thread=LINK),
    "All in one day": lambda posts: LongGame(posts, thread=LINK),
    "Past the deadline": past_the_deadline,
    "At night, with the dawn drafted": lambda posts: LongGame(posts, days=2, thread=LINK).dusk().night(2),
}


def seconds_for(desk: StoredDesk, where: str) -> float:
    desk.poll_quietly()
    start = time.thread_time()
    desk.html(where)
    return time.thread_time() - start


def compare(short: StoredDesk, long: StoredDesk) -> None:
    seconds_for(short, "")
    print(f"  {'The first page':20} {seconds_for(long, ''):.2f} s")
    for name, where in PAGES.items():
        times = [(seconds_for(short, where), seconds_for(long, where)) for _ in range(ROUNDS)]
        small, large = (min(each) * 1000 for each in zip(*times, strict=True))
        sizes = " and ".join(f"{len(desk.html(where)) // 1000} kB" for desk in (short, long))
        print(f"  {name:20} {small:5.1f} ms and {large:5.1f} ms: ratio {large / small:.2f} ({sizes})")


if __name__ == "__main__":
    posts = int(sys.argv[1]) if sys.argv[1:] else 50_000
    for scene, game_of in SCENES.items():
        print(f"{scene}, at {SHORT} and {posts:,} posts")
        with tempfile.TemporaryDirectory() as scratch:
            compare(*(StoredDesk(Path(scratch) / str(length), game_of(length)) for length in (SHORT, posts)))
