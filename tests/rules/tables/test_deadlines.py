"""What a deadline lets in, what it drafts, and how it is shown."""

from datetime import timedelta

import pytest

from assistant.game import count, due
from tests.games import MOD, START, Table, paste_all

DEADLINE = START + timedelta(days=1)
PLURALITY = {"at_deadline": "plurality"}


def day(rules=None, **top):
    return Table(rules=rules, **top).event("deadline", post=0, at=DEADLINE).dawn()


@pytest.mark.parametrize(("seconds", "counted"), [(-1, True), (0, True), (1, False)])
def test_a_vote_on_the_stroke_of_the_deadline_is_in_time(seconds, counted):
    table = day().post("Pike", "<b>Vote: Marigold</b>", time=DEADLINE + timedelta(seconds=seconds))
    assert [entry["type"] for entry in table.log("vote", "flag")] == ["vote" if counted else "flag"]


@pytest.mark.parametrize(("late_votes", "types"), [(False, ["flag"]), (True, ["majority"])])
def test_a_late_hammer(late_votes, types):
    table = day({"count_late_votes": late_votes}).vote("Pike", "Marigold", "Foxglove")
    table.post("Cinnabar", "<b>Vote: Pike</b>", time=DEADLINE + timedelta(minutes=1))
    assert [entry["type"] for entry in table.log("majority", "flag")] == types


@pytest.mark.parametrize(
    ("rules", "targets", "flips"),
    [
        ({}, ["Pike", "Pike"], []),
        ({}, ["Pike", "Cinnabar"], []),
        (PLURALITY, [], []),
        (PLURALITY, ["Pike"], [("Pike",)]),
        (PLURALITY, ["Cinnabar", "Pike", "Pike"], [("Pike",)]),
        (PLURALITY, ["Pike", "No Elimination", "No Elimination"], []),
        ({"hammer": False}, ["Pike", "Pike", "Pike"], [("Pike",)]),
    ],
)
def test_a_deadline_drafts_its_outcome_and_only_pasting_that_ends_the_day(rules, targets, flips):
    table = day(rules)
    for voter, target in zip(["Marigold", "Quillfeather", "Foxglove"], targets, strict=False):
        table.vote(target, voter)
    assert table.brief("phase", "name") == paste_all(table).brief("phase", "name") == [("Day 1",)]
    table.clock.sleep(timedelta(days=1).total_seconds())
    assert table.post("Pike", "Is it over?").brief("phase", "name") == [("Day 1",)]
    assert (paste_all(table).brief("phase", "name")[-1], table.brief("flip", "player")) == (("Night 1",), flips)


@pytest.mark.parametrize(
    ("second", "words"), [("Cinnabar", "tie between Pike and Cinnabar"), ("the weather", "post 2")]
)
def test_a_tie_or_an_open_flag_waits_for_the_moderator(second, words):
    table = paste_all(day(PLURALITY).vote("Pike", "Marigold").vote(second, "Foxglove"))
    table.clock.sleep(timedelta(days=1).total_seconds())
    agenda = due(table.game)
    assert (agenda.drafts, [words in sentence for sentence in agenda.waiting]) == ([], [True])


def test_a_vote_with_no_weight_is_no_plurality():
    table = day(PLURALITY).vote("Pike", "Marigold")
    table.text = table.text.replace('name = "Marigold"\n', 'name = "Marigold"\nvotes = 0\n')
    table.clock.sleep(timedelta(days=1).total_seconds())
    assert (paste_all(table).brief("phase", "name")[-1], table.log("flip")) == (("Night 1",), [])


def test_each_phase_has_its_own_length_from_the_post_that_opens_it():
    table = Table(rules={"day_length": "7 days", "night_length": "2 days"}).dawn()
    assert table.game.state.deadline.at == table.posts[0].time + timedelta(days=7)
    table.now("night").post(MOD, "Time.")
    assert table.game.state.deadline.at == table.posts[1].time + timedelta(days=2)
    assert table.dawn(2).game.state.deadline.at == table.posts[2].time + timedelta(days=7)


@pytest.mark.parametrize(
    ("zone", "shown"),
    [
        ("UTC", "Tuesday 3 March 2026, 12:00 UTC"),
        ("America/New_York", "Tuesday 3 March 2026, 07:00 EST"),
        ("Pacific/Auckland", "Wednesday 4 March 2026, 01:00 NZDT"),
    ],
)
def test_the_count_shows_the_deadline_in_the_games_zone(zone, shown):
    assert f"Deadline: {shown}" in count(day(timezone=zone).game).write(dialect="plain")


def test_a_template_can_have_the_deadline_at_any_offset(tmp_path):
    (tmp_path / "count.j2").write_text("{{ game.deadline.clock(-6) }}", encoding="utf-8")
    text = count(day(templates=str(tmp_path), timezone="Europe/Berlin").game).text
    assert text.startswith("2026-03-03 06:00:00")
