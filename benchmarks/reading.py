"""How fast a thread is read: beside lxml on real games, as a thread grows, and at start-up.

    python benchmarks/reading.py [real] [growth] [start-up]

`real` needs ../shared/real-games. Every figure is of the whole command, in a process of its own.
"""

import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lxml import etree

from assistant.demo.forum import FakeForum
from assistant.forums.sources.posts_file import dump_post
from assistant.model.post import Post

SHARED = Path(__file__).resolve().parents[2] / "shared"
PLAYERS = ["Marigold", "Quillfeather", "Foxglove", "Pike", "Cinnabar", "Juniper77", "Old Badger", "Thistledown", "Wren"]
TALK = "That is not what you said before, and I would like to know why your vote has not moved since then. "
ROUNDS = 3
FILES_PER_RUN = 250

# The command, which tells its peak memory where Linux shows it. `resource` would give this process's, if higher.
COMMAND = """
import atexit, os, sys
if os.path.exists("/proc/self/status"):
    atexit.register(lambda: sys.stderr.write(open("/proc/self/status").read()))
from assistant.cli import main
main()
"""
LIBRARIES = """
import click, jinja2.sandbox, lxml.html, pydantic, rapidfuzz, tomllib
class Model(pydantic.BaseModel):
    number: int
"""


def run(code: str, *arguments: object) -> tuple[float, float]:
    """The seconds that some Python takes, and its peak memory in MB."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr.partition("Name:")[0])
    peak = re.search(r"VmHWM:\s*(\d+) kB", done.stderr)
    return time.perf_counter() - start, int(peak[1]) / 1024 if peak else math.nan


def write_game(path: Path, thread: str) -> Path:
    """With no hammer, so that every post is read."""
    players = "".join(f'[[players]]\nname = "{name}"\n' for name in PLAYERS)
    head = f'setup = "standard"\nthread = "{thread}"\nmoderators = ["Hollow Oak"]\n[rules]\nhammer = false\n'
    path.write_text(head + players, encoding="utf-8")
    return path


def invented_posts(count: int, quote: str, bold: str, line_break: str) -> list[tuple[str, str]]:
    """As in real games: half of the posts quote, and one in twelve votes, often by a short or misspelt name."""
    chance = random.Random(count)
    posts = [("Hollow Oak", bold.format("Day 1 begins."))]
    while len(posts) < count:
        name = chance.choice(PLAYERS)
        body = quote.format(TALK * 3) if chance.random() < 0.5 else ""
        body += line_break.join([TALK] * chance.randint(1, 6))
        if chance.random() < 1 / 12:
            body += line_break + bold.format("Vote: " + chance.choice([name, name, name[:4], name[:-1] + "x"]))
        posts.append((chance.choice(PLAYERS), body))
    return posts


def real(folder: Path) -> None:
    # The scorer writes each game day as a game file. It is given nothing to run: that is timed below.
    stand_in = f'"{Path(sys.executable).as_posix()}" -c pass'
    scorer = [sys.executable, SHARED / "tools" / "score-real-games", "--keep", folder, "--command", stand_in]
    subprocess.run(scorer, check=True, capture_output=True)
    games = sorted(folder.glob("*.toml"))
    files = (game.with_suffix(".jsonl").read_bytes() for game in games)
    bodies = [html for data in files for row in data.splitlines() if (html := json.loads(row)["html"]).strip()]
    bare, ours = [], []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for html in bodies:
            etree.HTML(html)
        bare.append(time.perf_counter() - start)
        batches = (games[at : at + FILES_PER_RUN] for at in range(0, len(games), FILES_PER_RUN))
        ours.append(sum(run(COMMAND, "log", "--json", *batch)[0] for batch in batches))
    print(f"{len(bodies):,} real posts: lxml {min(bare):.1f} s, `log --json` {min(ours):.1f} s, ", end="")
    print(f"ratio {min(ours) / min(bare):.2f}")


def game_in_posts_file(folder: Path, count: int) -> Path:
    posts = invented_posts(count, "<blockquote><cite>Pike wrote:</cite>{}</blockquote>", "<b>{}</b>", "<br>")
    rows = (dump_post(Post(n, str(n), by, None, html)) for n, (by, html) in enumerate(posts))
    (folder / "posts.jsonl").write_text("".join(row + "\n" for row in rows), encoding="utf-8")
    return write_game(folder / "posts.toml", "posts.jsonl")


def growth(folder: Path) -> None:
    print(f"{'posts':>7} {'seconds':>8} {'peak MB':>8}   each post beyond the first 10")
    for count in (10, 5_000, 15_000, 50_000):
        game = game_in_posts_file(folder, count)
        seconds, peak = min(run(COMMAND, "count", game) for _ in range(ROUNDS * 2))
        if count == 10:
            least_seconds, least_peak = seconds, peak
        each = f"{(seconds - least_seconds) / count * 1e6:5.1f} µs {(peak - least_peak) / count * 1024:5.1f} kB"
        print(f"{count:7,} {seconds:8.2f} {peak:8.0f}   {each if count > 10 else ''}")


def start_up(folder: Path) -> None:
    with FakeForum("mafiascum") as forum:
        for author, text in invented_posts(1_000, "[quote=Pike]{}[/quote]", "[b]{}[/b]", "\n"):
            forum.post(author, text)
        (folder / "pages").mkdir()
        pages = forum.save(folder / "pages")
    games = {
        "100 posts in a posts file": game_in_posts_file(folder, 100),
        f"1,000 posts in {len(pages)} saved pages": write_game(folder / "pages.toml", "pages"),
    }
    commands = [(LIBRARIES,), *((COMMAND, "count", game) for game in games.values())]
    rounds = [[run(*command)[0] for command in commands] for _ in range(ROUNDS * 10)]
    bare, *ours = map(min, zip(*rounds, strict=True))
    print(f"Importing the libraries: {bare:.2f} s")
    for what, seconds in zip(games, ours, strict=True):
        print(f"`count` on {what}: {seconds:.2f} s, ratio {seconds / bare:.2f}")


def main() -> None:
    parts = {"real": real, "growth": growth, "start-up": start_up}
    for name in sys.argv[1:] or parts:
        if name not in parts:
            sys.exit(__doc__)
        if name == "real" and not SHARED.is_dir():
            print("real: skipped, since ../shared is not here")
            continue
        with tempfile.TemporaryDirectory() as folder:
            # An installed package has its bytecode, so keep it here also where the environment forbids that.
            os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
            os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder) / "bytecode")
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
