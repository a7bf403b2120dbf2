"""The shortcut past posts and lines that hold no vote, held against reading every line of every post."""

import html
import json
import lzma
import random
import re
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.reading.voting import commands, cues, net
from assistant.reading.voting.sayings import SAYINGS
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
RARE_WORDS = [
    *"""v0t3 vtoe voe vte vot bote \\/ote unv uv nuvote unlynch anti-vote revote selfvote voteX execute rvs null abstain
    withdrawn retract undo switch changing off onto against player nvm etov b""".split(),  # noqa: SIM905
    *["v o t e", "take my vote back", "vote is removed", "gets my vote", "no lynch", "not voting", "i meant", "oh no"],
    *["from Wren to", "so " * 45, "-" * 130, "i’m", "日本", "vo日e", "🗳"],
    *["lnych", "/me", "put me down for", "i abstain", "take me off", "[/quote", "quote]", "{quote}"],
]
GAPS = [" "] * 25 + [
    *",.:;!?/#*_`[]{}<>=@$(\\|-→…–×\n\t\xa0\u200b",
    "",
    "   ",
    ": ",
    ", ",
    " @",
    " /",
    " [",
    "] ",
    "## ",
]
MANGLES = [
    *["<b>{}</b>", "<i>{}</i>", '<span class="vote">{}</span>', '<span class="highlight">{}</span>', "{}<br>"] * 2,
    *[
        "{}<s>xyz</s>",
        "{}[s]xyz[/s]",
        "{}<!-- xyz -->",
        '{}<span style="display:none">xyz</span>',
        "\u202e{}",
        "{}\u0332",
    ],
    *NEUTRAL,
    "<blockquote>{}<br><b>Vote: Wren</b></blockquote>",
]
PLACES = [
    "{} Pike",
    "Odd /{} Pike",
    "Odd {}: Pike",
    "Odd {} Pike",
    "Odd <i>{} Pike</i>",
    "<b>Vote: Wren</b><br>{} Pike",
]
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


def mangled(dice):
    """Words and marks in any order, with markup and odd characters anywhere, also inside a word."""
    text = "".join(dice.choice(dice.choice([WORDS, RARE_WORDS])) + dice.choice(GAPS) for _ in range(dice.randint(1, 6)))
    text = dice.choice([text, text, text.upper(), text.title()]).replace("Pike", dice.choice(["Pike", "Pike."]))
    letters = [html.escape(letter, quote=False) for letter in text + dice.choice(["", "Pike"])]
    for _ in range(dice.choice([0, 0, 1, 1, 2])):
        start = dice.randrange(len(letters))
        end = min(start + dice.choice([1, 2, 4, 6, 12, 30]), len(letters))
        letters[start:end] = [dice.choice(MANGLES).format("".join(letters[start:end]))]
    return "".join(letters)


def differences(posts, monkeypatch):
    quick = [commands.read_commands(post) for post in posts]
    for shortcut in ("may_vote", "has_hint", "may_have_saying"):
        monkeypatch.setattr(commands, shortcut, lambda *_: True)
    monkeypatch.setattr(commands, "_is_settled", lambda *_: False)
    monkeypatch.setattr(commands, "_strictly", commands._strictly.__wrapped__)
    monkeypatch.setattr(commands, "_PLAIN_START", re.compile("(?!)"))
    monkeypatch.setattr(net, "_is_talk_if_plain", lambda *_: False)
    monkeypatch.setattr(cues, "words_in", cues.WORD.finditer)
    assert sum(map(bool, quick)) > len(posts) / 25
    return [post for post, read in zip(posts, quick, strict=True) if read != commands.read_commands(post)]


@pytest.mark.parametrize("seed", range(2))
def test_on_random_posts(seed, monkeypatch):
    dice = random.Random(seed)
    posts = [babble(dice) for _ in range(6000)] + [dressed(dice, "Pike") for _ in range(300)]
    posts += [f"<b>Vote: Wren</b><br>{babble(dice)}" for _ in range(500)]
    posts += [dice.choice(BESIDE_A_VOTE).format(babble(dice)) for _ in range(2000)]
    assert differences([*posts, *VOTES, *UNVOTES, *TALK], monkeypatch) == []


@pytest.mark.parametrize("seed", range(2))
def test_on_mangled_posts(seed, monkeypatch):
    dice = random.Random(seed)
    assert differences([mangled(dice) for _ in range(8000)], monkeypatch) == []


@pytest.mark.parametrize(
    "post",
    [
        "<b>Vo<s>xyz</s>te: Pike</b>",
        '<span class="highlight">Pike</span>',
        "mod  lynch Pike",
        f"Odd {'~' * 130} vote Pike",
        "Odd vote from Wren to: Pike",
    ],
)
def test_the_shortcut_passes_on_what_only_the_full_reader_can_see(post):
    assert [command.name for command in commands.read_commands(post)] == ["Pike"]


@pytest.mark.parametrize("kind", cues.KINDS)
def test_every_word_that_the_net_knows_is_found_quickly_too(kind, monkeypatch):
    posts = []

    @settings(derandomize=True, max_examples=200, deadline=None)
    @given(st.from_regex(cues.KINDS[kind], fullmatch=True, alphabet=string.ascii_letters + "0378 -_*:\\/'🗳"))
    def check(word):
        text = f"{word}: *{word.upper()} to Pike"
        assert [each.span() for each in cues.words_in(text)] == [each.span() for each in cues.WORD.finditer(text)]
        posts.extend(place.format(each) for place in PLACES for each in (word, word.upper()))

    check()
    assert differences(posts, monkeypatch) == []


def test_every_saying_is_found_quickly_too(monkeypatch):
    dice = random.Random(0)
    posts = []
    for saying in SAYINGS:
        for _ in range(200):
            words = "".join(word + dice.choice([" "] * 60 + GAPS) for word in saying.example.split())
            before = dice.choice(["", "", "Odd. ", "Odd.<br>", "Odd… ", "Odd – ", "Odd, "]) + dice.choice(["", *GAPS])
            posts.append(before + dice.choice(["{}"] * 20 + MANGLES).format(html.escape(words, quote=False)))
    assert differences(posts, monkeypatch) == []


def test_on_real_games(shared, monkeypatch):
    games = sorted((shared / "real-games").glob("*.jsonl.xz"))[::24]
    posts = [json.loads(row)["html"] for game in games for row in lzma.decompress(game.read_bytes()).splitlines()]
    assert differences(posts, monkeypatch) == []
