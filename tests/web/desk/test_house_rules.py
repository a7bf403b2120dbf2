import pytest

from tests.game.learning.threads import no_hammer
from tests.web.desks import SHOWN, Desk


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "games", no_hammer())


def test_one_click_takes_the_rule_that_the_counts_fit(desk):
    assert "These 2 counts would agree with the thread if the day had no hammer" in desk.text(SHOWN)
    form = desk.form(SHOWN, "Yes, count that way")
    assert desk.game.file.rules.hammer
    assert "The house rules are changed" in desk.send(form)
    assert desk.game.state.is_day and "other house rules" not in desk.text(SHOWN)
    assert "The house rules are changed" not in desk.send(form)


def test_the_offer_can_be_turned_down(desk):
    desk.press(SHOWN, "No, keep the rules")
    assert desk.game.file.rules.hammer and "other house rules" not in desk.text(SHOWN)
