from datetime import timedelta

import pytest

from tests.games import FIVE, START
from tests.watch.rig import Live


@pytest.fixture(params=["cron", "running"])
def live(tmp_path, request):
    rules = {"day_length": "2 days", "prod_after": "30 hours"}
    with Live(tmp_path, on=["deadline", "prod"], rules=rules) as live:
        live.restarts = request.param == "cron"
        yield live


def poll_at(live, hours):
    """The alerts of a poll at which the clock says that the day is this old, each as one word."""
    live.clock.sleep((START + timedelta(hours=hours) - live.clock.now()).total_seconds())
    if live.restarts:
        live.restart()
    assert live.watcher.turn(live.path).error is None
    return [word for alert in live.phone.take() for word in ("near", "passed", "prod") if word in alert]


def day_ends(live):
    return [name for name in live.draft_names() if "End of Day 1" in name]


@pytest.mark.parametrize("wrong", [[72], [37], [48.5], [72, 72.1], [37, 72], [24 * 3650]])
def test_every_alert_comes_at_its_real_time_after_a_fast_clock(live, wrong):
    poll_at(live, 0)
    for hours in wrong:
        poll_at(live, hours)
    assert (poll_at(live, 1), day_ends(live)) == ([], [])
    assert poll_at(live, 31) == ["prod"] * len(FIVE)
    assert poll_at(live, 37) == ["near"]
    assert poll_at(live, 48.5) == ["passed"]
    live.said.clear()
    assert (poll_at(live, 48.6), len(day_ends(live))) == ([], 1)
    assert any("End of Day 1" in line for line in live.said)


def test_an_alert_that_only_the_wrong_clock_made_needless_is_sent_when_it_comes_back(live):
    poll_at(live, 31)
    assert poll_at(live, 72) == ["passed"]
    assert poll_at(live, 40) == ["near"]


def test_a_slow_clock_repeats_no_alert(live):
    poll_at(live, 0)
    assert "near" in poll_at(live, 40)
    assert [poll_at(live, hours) for hours in (-72, 40.1, 39, 40.2)] == [[]] * 4


def test_the_days_end_waits_for_a_second_poll_only_after_a_leap(live):
    poll_at(live, 0)
    poll_at(live, 72)
    assert day_ends(live) == []
    assert "if the next poll agrees" in live.said[-1]
    poll_at(live, 47.9)
    poll_at(live, 48)
    assert len(day_ends(live)) == 1


def test_the_day_is_reread_for_edits_at_the_real_deadline_too(live):
    (vote,) = live.vote("Pike", "Marigold")
    live.talk(20)
    for hours in (0, 48.5, 1):
        poll_at(live, hours)
    live.forum.edit(vote, "Never mind.")
    poll_at(live, 49)
    assert live.game(offline=True).thread.posts[2].edits
