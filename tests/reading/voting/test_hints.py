"""The shortcut past posts and lines that hold no vote, held against reading every line of every post."""

import json
import lzma
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.reading.voting import commands, cues, net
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
BESIDE_A_VOTE = [
    "<b>Vote: {}</b>",
    "<b>Vote: Wren</b> {}",
    "{} <b>Vote: Wren</b>",
    "<b>Unvote</b> {}",
    "<b>Unvote {}</b>",
]


def babble(dice):
    words = [dice.choice(WORDS) for _ in range(dice.randint(1, 9))]
    words = [dice.choice(FRAMES + NEUTRAL).format(word) if dice.random() < 0.03 else word for word in words]
    return "".join(word + dice.choice(JOINTS) for word in words).rstrip()


def differences(posts, monkeypatch):
    quick = [commands.read_commands(html) for html in posts]
    for shortcut in ("may_vote", "has_hint"):
        monkeypatch.setattr(commands, shortcut, lambda *_, **__: True)
    monkeypatch.setattr(commands, "_is_settled", lambda *_: False)
    monkeypatch.setattr(net, "_is_talk_if_plain", lambda *_: False)
    monkeypatch.setattr(cues, "words_in", cues.WORD.finditer)
    assert sum(map(bool, quick)) > len(posts) / 25
    return [html for html, read in zip(posts, quick, strict=True) if read != commands.read_commands(html)]


@pytest.mark.parametrize("seed", range(2))
def test_on_random_posts(seed, monkeypatch):
    dice = random.Random(seed)
    posts = [babble(dice) for _ in range(6000)] + [dressed(dice, "Pike") for _ in range(300)]
    posts += [f"<b>Vote: Wren</b><br>{babble(dice)}" for _ in range(500)]
    posts += [dice.choice(BESIDE_A_VOTE).format(babble(dice)) for _ in range(2000)]
    assert differences([*posts, *VOTES, *UNVOTES, *TALK], monkeypatch) == []


@pytest.mark.parametrize("kind", cues._KINDS)
def test_every_word_that_the_net_knows_is_found_quickly_too(kind):
    @settings(derandomize=True, max_examples=200, deadline=None)
    @given(st.from_regex(cues._KINDS[kind], fullmatch=True, alphabet=string.ascii_letters + "0378 -_*:\\/'🗳"))
    def check(word):
        text = f"{word}: *{word.upper()} to Pike"
        assert [each.span() for each in cues.words_in(text)] == [each.span() for each in cues.WORD.finditer(text)]

    check()


def test_on_real_games(shared, monkeypatch):
    games = sorted((shared / "real-games").glob("*.jsonl.xz"))[::24]
    posts = [json.loads(row)["html"] for game in games for row in lzma.decompress(game.read_bytes()).splitlines()]
    assert differences(posts, monkeypatch) == []
