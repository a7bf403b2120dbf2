import pytest

from tests.games import mafiamod


@pytest.mark.parametrize(
    ("setup", "posts"),
    [
        ("guardians", ["signup list 1.1", "locations of Day 1", "start of Day 2", "result at the Wall, Pike chosen"]),
        ("newd3", ["end of Day 1, Pike eliminated", "start of Day 2", "start of Day 3", "vote count 3.1"]),
        ("wheel", ["vote count 1.1", "end of Day 1, Pike eliminated", "start of Day 2", "vote count 2.1"]),
    ],
)
def test_the_demo_plays_to_the_win(setup, posts):
    ran = mafiamod("demo", setup)
    assert ran.code == 0, ran.err
    places = [ran.out.index(f"(mafiamod: {post}") for post in ["opening post", *posts, "end of the game"]]
    assert places == sorted(places)
    assert "[watcher]" in ran.err and "Majority for Pike" in ran.err
    assert "Your role in" not in ran.out + ran.err
