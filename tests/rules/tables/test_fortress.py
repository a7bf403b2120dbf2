"""Guardians of the Fortress, from the first signup to the win."""

from itertools import product

import pytest

from assistant.game import count
from tests.games import GOON, TOWNIE, Table

# They sign up in this order, three to a location. The swap then takes Wolf to the Keep, and Kay to the Gate.
PLAYERS = ["Gil", "Fox", "Wolf", "Wes", "Wyn", "Rat", "Kim", "Kip", "Kay"]
MAFIA = ("Fox", "Wolf", "Rat")
DAY_TWO = {"Gate": ["Gil", "Fox", "Kay"], "Wall": ["Wes", "Wyn", "Rat"], "Keep": ["Kim", "Kip", "Wolf"]}
CHOICE_THAT_WINS = {
    "Gate": {"town": "Fox", "mafia": "Kay"},
    "Wall": {"town": "Rat", "mafia": "Wes"},
    "Keep": {"town": "Kim", "mafia": "Wolf"},
}


def day_one(mafia=MAFIA):
    return Table("guardians", {name: GOON if name in mafia else TOWNIE for name in PLAYERS}).dawn()


def night(swap=("Wolf", "Kay"), confirm="Gil", mafia=MAFIA):
    return day_one(mafia).sign_up(PLAYERS).event("swap", players=list(swap)).event("confirm", player=confirm)


def day_two():
    return night().dawn(2)


def decide(table, location, side):
    return table.vote(CHOICE_THAT_WINS[location][side], *DAY_TWO[location][:2])


SIGNUPS = {
    "a signup": (["Gil: Guard: Keep"], "Gil Keep", []),
    "the same again": (["Gil: Guard: Keep", "Gil: Guard: Keep"], "Gil Keep", []),
    "a second one elsewhere": (["Gil: Guard: Keep", "Gil: Guard: Wall"], "Gil Keep", [2]),
    "two in one post": (["Gil: Guard: Keep</b><br><b>Guard: Wall"], "", [1]),
    "an unvote before": (["Gil: Unvote"], "", []),
    "an unvote after": (["Gil: Guard: Keep", "Gil: Unvote"], "Gil Keep", [2]),
    "votes on a player": ([f"{name}: Vote: Kay" for name in PLAYERS[:5]], "", [1, 2, 3, 4, 5]),
    "a stranger": (["Zed: Guard: Keep"], "", [1]),
    "a full location, and a second choice": (
        [*(f"{name}: Guard: Keep" for name in PLAYERS[:4]), "Wes: Guard: Wall"],
        "Gil Keep, Fox Keep, Wolf Keep, Wes Wall",
        [4],
    ),
}


@pytest.mark.parametrize(("posts", "signups", "flagged"), SIGNUPS.values(), ids=SIGNUPS)
def test_day_one(posts, signups, flagged):
    table = day_one()
    for post in posts:
        author, words = post.split(": ", 1)
        table.post(author, f"<b>{words}</b>")
    assert ", ".join(map(" ".join, table.brief("signup", "player", "location"))) == signups
    assert ([entry["post"] for entry in table.log("flag")], table.log("vote", "majority")) == (flagged, [])


def test_the_eighth_signup_forces_the_ninth_and_ends_the_day():
    table = day_one().sign_up(PLAYERS)
    assert table.brief("signup", "post", "player", "location", "forced")[-2:] == [
        (8, "Kip", "Keep", False),
        (8, "Kay", "Keep", True),
    ]
    assert table.brief("full", "post", "location") == [(3, "Gate"), (6, "Wall"), (8, "Keep")]
    assert table.brief("phase", "post", "name") == [(0, "Day 1"), (8, "Night 1")]


def test_the_signup_list_marks_only_a_full_location():
    lines = count(day_one().sign_up(PLAYERS[:5]).game).write(dialect="plain").splitlines()
    locations = [(line.partition(":")[0], line.endswith("FULL")) for line in lines if "/3)" in line]
    assert locations == [("Gate (3/3)", True), ("Wall (2/3)", False), ("Keep (0/3)", False)]


@pytest.mark.parametrize(
    ("mafia", "wins"), [(PLAYERS[:3], True), (PLAYERS[3:6], True), (PLAYERS[6:], True), (MAFIA, False)]
)
def test_mafia_who_stand_together_lose_when_the_day_ends_and_no_sooner(mafia, wins):
    assert day_one(mafia).sign_up(PLAYERS).brief("win", "post", "side") == [(8, "town")] * wins


SPREAD = ("Fox", "Rat", "Kip")
NIGHTS = {
    "legal": (MAFIA, ("Wolf", "Kay"), "Gil", True),
    "legal, named the other way round": (MAFIA, ("Kim", "Fox"), "Gil", True),
    "two mafia stay together": (MAFIA, ("Gil", "Kay"), "Kay", False),
    "two mafia meet elsewhere": (MAFIA, ("Wolf", "Wes"), "Gil", False),
    "spread mafia swap two townies": (SPREAD, ("Wes", "Kay"), "Gil", True),
    "spread mafia swap two of their own": (SPREAD, ("Fox", "Rat"), "Gil", True),
    "spread mafia swap within a location": (SPREAD, ("Wes", "Wyn"), "Gil", False),
    "the townie who came to the Gate": (MAFIA, ("Wolf", "Kay"), "Kay", True),
    "the townie who left the Gate": (SPREAD, ("Gil", "Kay"), "Gil", False),
    "a townie elsewhere": (MAFIA, ("Wolf", "Kay"), "Wes", False),
    "mafia at the Gate": (MAFIA, ("Wolf", "Kay"), "Fox", False),
}


@pytest.mark.parametrize(("mafia", "swap", "confirm", "legal"), NIGHTS.values(), ids=NIGHTS)
def test_day_two_needs_a_legal_swap_and_confirmation(mafia, swap, confirm, legal):
    table = night(swap, confirm, mafia).dawn(2)
    assert table.brief("phase", "name")[-1] == ("Day 2" if legal else "Night 1",)
    assert len(table.log("refused")) == (0 if legal else 1)


@pytest.mark.parametrize(("location", "side"), list(product(DAY_TWO, ["town", "mafia"])))
def test_two_votes_decide_a_minigame_and_flip_its_three(location, side):
    table = decide(day_two(), location, side)
    assert table.brief("majority", "post", "location", "target") == [(11, location, CHOICE_THAT_WINS[location][side])]
    assert (table.brief("minigame", "location", "winner"), table.log("win")) == ([(location, side)], [])
    assert sorted(entry["player"] for entry in table.log("flip")) == sorted(DAY_TWO[location])


@pytest.mark.parametrize("sides", list(product(["town", "mafia"], repeat=3)), ids="-".join)
def test_the_second_minigame_of_one_side_wins(sides):
    table = day_two()
    for location, side in zip(DAY_TWO, sides, strict=True):
        decide(table, location, side)
    expected = (13, sides[0]) if sides[0] == sides[1] else (15, sides[2])
    assert table.brief("win", "post", "side") == [expected]


def test_an_awarded_minigame_counts_towards_the_win():
    table = decide(day_two(), "Gate", "mafia").now("award", location="Keep", side="mafia")
    assert table.brief("win", "side") == [("mafia",)]


@pytest.mark.parametrize(
    ("voter", "target", "type"),
    [
        ("Fox", "Fox", "vote"),
        ("Fox", "Gil", "vote"),
        ("Kay", "Fox", "vote"),
        ("Wolf", "Kim", "vote"),
        ("Wolf", "Fox", "flag"),
        ("Fox", "Rat", "flag"),
        ("Fox", "No Elimination", "flag"),
    ],
)
def test_players_vote_within_their_location_after_the_swap(voter, target, type):
    assert [entry["type"] for entry in day_two().vote(target, voter).log("vote", "flag")] == [type]


@pytest.mark.parametrize(
    ("author", "words", "flags"),
    [("Gil", "Good luck.", 0), ("Gil", "<b>Vote: Rat</b>", 2), ("Kay", "Well.", 2), ("Wes", "Well.", 0)],
)
def test_after_a_minigame_only_the_confirmed_townie_of_its_three_may_talk(author, words, flags):
    table = decide(day_two(), "Gate", "town").post(author, words).post(author, words)
    assert len(table.log("flag")) == flags
