"""The shortcut past posts and lines that hold no vote, held against reading every line of every post."""

import json
import lzma
import random

import pytest

from assistant.reading.voting import commands
from tests.reading.voting.test_net import FRAMES, TALK, UNVOTES, VOTES, dressed

WORDS = """vote vote vote voting Vote VOTE unvote votes voted lynch elim hammer skip sleep v vtl note remove take back
    i i'm i'll my a the to is will going think so ok well now not no never if he you they his gets has have mod actually
    mean jk wait and then for on from Pike Pike Wren really odd reason don't would official policy""".split()  # noqa: SIM905
JOINTS = [" "] * 30 + [
    ", ",
    ". ",
    ": ",
    ":",
    " - ",
    " -&gt; ",
    "<br>",
    " (",
    ") ",
    "? ",
    " /",
    " @",
    " #",
    "'",
    ' "',
    "=",
    "  ",
]
NEUTRAL = ['<a href="x">{}</a>', '{}<img src="x">', "<p>{}</p>", "<span>{}</span>"]


def babble(dice):
    words = [dice.choice(WORDS) for _ in range(dice.randint(1, 9))]
    words = [dice.choice(FRAMES + NEUTRAL).format(word) if dice.random() < 0.03 else word for word in words]
    return "".join(word + dice.choice(JOINTS) for word in words).rstrip()


def differences(posts, monkeypatch):
    quick = [commands.read_commands(html) for html in posts]
    for shortcut in ("may_vote", "has_hint"):
        monkeypatch.setattr(commands, shortcut, lambda *_, **__: True)
    assert sum(map(bool, quick)) > len(posts) / 25
    return [html for html, read in zip(posts, quick, strict=True) if read != commands.read_commands(html)]


@pytest.mark.parametrize("seed", range(2))
def test_on_random_posts(seed, monkeypatch):
    dice = random.Random(seed)
    posts = [babble(dice) for _ in range(6000)] + [dressed(dice, "Pike") for _ in range(300)]
    posts += [f"<b>Vote: Wren</b><br>{babble(dice)}" for _ in range(500)]
    assert differences([*posts, *VOTES, *UNVOTES, *TALK], monkeypatch) == []


def test_on_real_games(shared, monkeypatch):
    games = sorted((shared / "real-games").glob("*.jsonl.xz"))[::24]
    posts = [json.loads(row)["html"] for game in games for row in lzma.decompress(game.read_bytes()).splitlines()]
    assert differences(posts, monkeypatch) == []
