"""What a quiet poll costs as the thread grows, and how much memory a watch of many games takes.

    python benchmarks/watching.py [GAMES] [POSTS]

The fake forum runs in this process. Time is the CPU time of the polling thread alone, sweeps included. Memory is
the peak of a real `mafiamod watch` in a process of its own, from the first reading of every thread to a hammer in
each, sent through Apprise. That part needs Linux.
"""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from assistant.web.publish import Publisher
from tests.games import NINE
from tests.watch.rig import Live

POLLS, ROUNDS = 60, 5
TALK = "[quote=Pike]I was asleep, and [i]so[/i] was the dog.[/quote]\n" + "That is not what you said before. " * 10


def game_of(folder: Path, posts: int, page_size: int) -> Live:
    live = Live(folder, "phpbb", players=NINE, forum={"page_size": page_size}, on=["majority"])
    for number in range(posts - 2):
        vote = f"[b]Vote: {NINE[(number + 1) % 9]}[/b]" if number % 10 == 0 else ""
        live.forum.post(NINE[number % 9], f"{TALK} {number} {vote}")
    return live


def quiet_polls(live: Live) -> float:
    start = time.thread_time()
    for _ in range(POLLS):
        live.clock.sleep(60)
        assert live.watcher.turn(live.path).error is None
    return (time.thread_time() - start) / POLLS


def poll_cost(folder: Path) -> None:
    with game_of(folder / "short", 50, 25) as short, game_of(folder / "long", 5000, 25) as long:
        short.poll(), long.poll()
        times = [(quiet_polls(short), quiet_polls(long)) for _ in range(ROUNDS)]
        requests = long.requests(lambda: quiet_polls(long)) / POLLS
    small, large = (min(each) for each in zip(*times, strict=True))
    print(f"Quiet poll: {small * 1000:.1f} ms at 50 posts, {large * 1000:.1f} ms at 5,000, {requests:.1f} requests")
    print(f"  ratio {large / small:.2f}")


def publishing_cost(folder: Path) -> None:
    """A round is long enough for the site's time to be renewed in it."""
    with game_of(folder / "game", 50_000, 25) as live:
        publisher, times = Publisher(folder / "site"), []
        live.watcher.publish_with(live.path, publisher)
        live.poll()
        for _ in range(ROUNDS):
            live.watcher.publish_with(live.path, None)
            without = quiet_polls(live)
            live.watcher.publish_with(live.path, publisher)
            times.append((without, quiet_polls(live)))
    without, with_site = (min(each) for each in zip(*times, strict=True))
    print(f"Quiet poll at 50,000 posts: {without * 1000:.1f} ms, and {with_site * 1000:.1f} ms with --publish")
    print(f"  ratio {with_site / without:.2f}")


def memory(folder: Path, games: int, posts: int) -> None:
    with ExitStack() as stack:
        lives = [stack.enter_context(game_of(folder / str(number), posts, 100)) for number in range(games)]
        command = [sys.executable, "-m", "assistant", "watch", "--every", "2", *(str(live.path) for live in lives)]
        watch = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        stack.callback(watch.kill)
        wait(watch, lambda: all(live.draft_names() for live in lives))
        for live in lives:
            live.vote("Pike", *NINE)
        wait(watch, lambda: all(any("End of Day" in name for name in live.draft_names()) for live in lives))
        wait(watch, lambda: all(live.phone.alerts for live in lives))
        status = Path(f"/proc/{watch.pid}/status").read_text("ascii", errors="replace")
    peak, now = (int(re.search(rf"{key}:\s*(\d+)", status)[1]) * 1024 / 1e6 for key in ("VmHWM", "VmRSS"))
    print(f"{games} games of {posts:,} posts: {peak:.0f} MB at the peak, {now:.0f} MB at the end")


def wait(watch: subprocess.Popen, done) -> None:
    while not done():
        if watch.poll() is not None:
            sys.exit("The watch has ended.")
        time.sleep(0.5)


if __name__ == "__main__":
    games, posts = [int(word) for word in sys.argv[1:]] + [20, 5000][len(sys.argv) - 1 :]
    with tempfile.TemporaryDirectory() as scratch:
        poll_cost(Path(scratch))
        publishing_cost(Path(scratch))
        if sys.platform == "linux":
            memory(Path(scratch), games, posts)
