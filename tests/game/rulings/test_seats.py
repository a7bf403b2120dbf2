import pytest

from assistant.game.drafts.counts import count
from tests.games import MOD, Table, mafiamod
from tests.web.desks import Desk


def slip():
    return Table().dawn().vote("Marigold", "Left Head").post("Pike", "That was us.")


@pytest.mark.parametrize(
    ("page", "button", "typed"),
    [("players", "Add the account", {"player": "Pike", "name": "left head"}), ("", "another account of Pike", {})],
)
def test_a_hydras_account_is_added_at_the_desk(tmp_path, page, button, typed):
    desk = Desk(tmp_path, slip())
    desk.press(page, button, typed)
    assert "Marigold (1): Pike" in count(desk.game).text
    assert desk.game.state.flags == []


def test_and_at_the_command_line(tmp_path):
    path = slip().save(tmp_path)
    assert [mafiamod("alias", path, "Pike", name, "--account").code for name in (MOD, "Foxglove", " ")] == [2, 2, 2]
    assert "Pike votes for Marigold" in mafiamod("alias", path, "Pike", "Left Head", "--account").out
