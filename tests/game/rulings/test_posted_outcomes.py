"""Writing down what was posted changes nothing that happened."""

import pytest

from assistant.game import log, open_game
from assistant.game.rulings.posted_outcomes import pins_due
from tests.games import MOD, Table


def pinned(game):
    after = game.supposing(*pins_due(game))
    assert pins_due(after) == []
    return after


@pytest.mark.parametrize(("type", "keys"), [("night", {}), ("eliminate", {"player": "Pike"})])
def test_a_ruling_that_is_posted_at_its_own_post(type, keys):
    game = Table().dawn().now(type, **keys).now("posted").post(MOD, "Time.").game
    assert len(pins_due(game)) == 1
    assert log(pinned(game)) == log(game)


def test_in_every_shared_case(shared):
    games = [open_game(path) for path in sorted(shared.glob("cases/*/game.toml"))]
    assert sum(len(pins_due(game)) for game in games) > 100
    assert [game.path.parent.name for game in games if log(pinned(game)) != log(game)] == []
