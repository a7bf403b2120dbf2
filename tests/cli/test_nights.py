"""Nights and powers by day, by command."""

import pytest

from tests.cli.test_rulings import Desk
from tests.games import Table, paste_all

CAST = {
    "Ann": "Mafia Roleblocker",
    "Bob": "Mafia 1-Shot Ninja Role Cop",
    "Cyd": "Serial Killer",
    "Dee": "Town Bus Driver",
    "Eve": "Town Messenger",
    "Fay": "Town Oracle",
    "Gus": "Town JOAT (Cop, Doctor, Commuter)",
    "Hal": "Town 1-Shot Dayvig",
    "Ivy": "Town Vengeful",
    "Joy": "Town Compulsive Tracker",
    "Kit": "Town Insane Cop",
    "Max": "Vanilla Townie",
    "Ned": "Town Day Wizard",
}


def at_night():
    return paste_all(Table("custom", CAST).dawn().now("night"))


@pytest.fixture
def night(tmp_path):
    return Desk(at_night(), tmp_path)


@pytest.fixture
def day(tmp_path):
    return Desk(Table("custom", CAST).dawn(), tmp_path)


@pytest.mark.parametrize(
    ("typed", "entered"),
    [
        ("Ann kills Max", "Ann (Mafia Roleblocker) kills Max"),
        ("Ann uses kill on Max", "Ann (Mafia Roleblocker) kills Max"),
        ("Ann blocked Max", "Ann (Mafia Roleblocker) blocks Max"),
        ("Ann -> Max", "Ann (Mafia Roleblocker) blocks Max"),
        ("Ann uses her power on Max", "Ann (Mafia Roleblocker) blocks Max"),
        ("Bob uses Ninja", "Bob (Mafia 1-Shot Ninja Role Cop) uses Ninja"),
        ("Bob passes Ninja", "Bob's Ninja: passed"),
        ("Cyd kills Ann", "Cyd (Serial Killer) kills Ann"),
        ("Dee swaps Max and Ivy", "Dee (Town Bus Driver) swaps Max and Ivy"),
        ("Fay curses Hal", "Fay (Town Oracle) targets Hal"),
        ("Gus protects Ivy", "protects Ivy [3 shots at dusk]"),
        ("Gus commutes", "uses Commuter"),
        ("no kill", "the mafia's kill: passed"),
    ],
)
def test_an_action_is_read_as_it_is_said(night, typed, entered):
    (ticked,) = [line for line in night("action", typed).out.splitlines() if "[x]" in line]
    assert entered in ticked


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("Ann uses Cop on Max", 'has no part "Cop"'),
        ("Gus uses Vigilante on Ann", "Name the one that is meant: Cop, Doctor or Commuter"),
        ("Ann curses Max", "is not an action that mafiamod can read"),
        ("Ann kills Bob", "do not kill their own"),
        ("Dee swaps Max", "needs two targets"),
        ("Eve messages Max", "Give the words of the message"),
        ("Joy passes", "may not pass"),
        ("Bob passes", "several answers"),
        ("Hal shoots Ann", "used by day"),
    ],
)
def test_an_action_that_cannot_be_meant_is_refused(night, typed, why):
    assert why in night.refuses("action", typed)


def test_only_legal_choices_are_listed(night):
    listed = night("action", "--choices").out
    assert "Bob kills Cyd, Dee, " in listed
    assert "Dee uses Bus Driver on two of Ann, Bob, Cyd, Eve, " in listed
    assert "Hal (" not in listed


def test_the_dawn_waits_for_a_home_made_action_and_then_tells_it(night):
    night("action", "Dee swaps Max and Ivy")
    night("action", "Eve messages Hal", "--message", "Trust me")
    night("action", "--random", "Joy")
    assert "outcome" in night("action", "Fay targets Max", "--rest-pass").out
    assert "Day 2 begins" not in night("due").out
    assert "no usual working" in night.refuses("outcome", "usual", "--by", "Fay")
    assert "overrule the night instead" in night.refuses("outcome", "death", "--by", "Dee")
    assert "Dead: Ivy." in night("outcome", "death", "--by", "Fay").out
    assert "Ivy died in the night" in night.paste_due()
    assert "Trust me" in night("log", "--json").out


def test_a_death_and_a_result_are_overruled_and_the_overruling_taken_back(night):
    night("action", "Cyd kills Max")
    assert 'is told "Ann is not town"' in night("action", "Gus investigates Ann").out
    assert "Dead: nobody." in night("outcome", "survival", "Max").out
    told = night("outcome", "result", "Gus", "--text", "Fog").out
    assert 'is told "Fog"' in told and "not town" not in told
    assert "Dead: Max." in night("outcome", "nothing", "Max").out


def test_a_power_by_day_acts_at_once(day):
    assert "Hal (Vigilante) and Ned (Wizard)" in day.refuses("use")
    assert "say what it did" in day.refuses("use", "Ned zaps Max")
    assert "He is cold" in day("use", "Ned zaps Max", "--effect", "result", "--text", "He is cold").out
    day("use", "Hal shoots Max")
    assert "Max has died" in day.paste_due()
    assert "no shot left" in day.refuses("use", "Hal shoots Ann")


def test_a_vengeful_shoots_at_dusk(day):
    day("eliminate", "Ivy")
    assert "Ivy has yet to shoot or pass" in day("action").out
    assert "Bob is out" in day("use", "Ivy shoots Bob").out
    assert "Bob" not in day("action").out
