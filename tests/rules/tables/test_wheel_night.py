"""One night of the wheel: each role and each ruling, from the game file to the log."""

import pytest

from tests.rules.tables.wheel import dead, play, told, wheel

DEATHS = {
    "nobody acts": (1, "", ""),
    "the goon kills": (1, "Goon kills Ann", "Ann"),
    "a mafia power role kills": (1, "Blocker kills Ann", "Ann"),
    "a later kill replaces the earlier": (1, "Goon kills Ann, Blocker kills Bob", "Bob"),
    "a later target replaces the earlier": (5, "Doctor > Ann, Doctor > Bob, Goon kills Ann", "Ann"),
    "a pass replaces an action": (5, "Doctor > Ann, Doctor passes, Goon kills Ann", "Ann"),
    "an action can be withdrawn": (5, "Doctor > Ann, Doctor withdraws, Goon kills Ann", "Ann"),
    "a visit to town": (1, "Visitor > Ann", ""),
    "a visit to a town power role": (1, "Visitor > Jailer", ""),
    "a visit to the goon": (1, "Visitor > Goon", "Visitor"),
    "a visit to a mafia power role": (2, "Visitor > Strongman", "Visitor"),
    "a blocked visitor lives": (1, "Visitor > Goon, Blocker > Visitor", ""),
    "a jailed visitor lives": (1, "Visitor > Goon, Jailer > Visitor", ""),
    "a visit to jailed mafia": (1, "Visitor > Goon, Jailer > Goon", "Visitor"),
    "a visitor dies once": (1, "Visitor > Goon, Goon kills Visitor", "Visitor"),
    "a visitor protects nobody": (1, "Visitor > Ann, Goon kills Ann", "Ann"),
    "a visitor and a victim": (1, "Visitor > Goon, Goon kills Ann", "Ann Visitor"),
    "jail protects": (1, "Jailer > Ann, Goon kills Ann", ""),
    "jail blocks the kill": (1, "Jailer > Goon, Goon kills Ann", ""),
    "jail for the wrong mafia member": (1, "Jailer > Blocker, Goon kills Ann", "Ann"),
    "jail stops the jailer's own killer": (1, "Jailer > Goon, Goon kills Jailer", ""),
    "a blocked jailer protects nobody": (1, "Jailer > Ann, Blocker > Jailer, Goon kills Ann", "Ann"),
    "a blocked jailer blocks nobody": (1, "Jailer > Goon, Blocker > Jailer, Goon kills Ann", "Ann"),
    "a jailed blocker blocks nobody": (1, "Jailer > Blocker, Blocker > Visitor, Visitor > Goon", "Visitor"),
    "a killed jailer still blocks": (1, "Jailer > Visitor, Visitor > Goon, Goon kills Jailer", "Jailer"),
    "a block protects nobody": (1, "Blocker > Ann, Goon kills Ann", "Ann"),
    "a blocked killer": (1, "Blocker > Goon, Goon kills Ann", ""),
    "a jailed babysitter protects nobody": (3, "Jailer > Sitter, Sitter > Ann, Goon kills Ann", "Ann"),
    "strength beats a doctor": (4, "Strongman, Strongman kills Ann, Doctor > Ann", "Ann"),
    "strength beats two protectors": (4, "Strongman, Strongman kills Ann, Doctor > Ann, Sitter > Ann", "Ann"),
    "strength beats the victim's jail": (2, "Strongman, Strongman kills Ann, Jailer > Ann", "Ann"),
    "strength beats his own jail": (2, "Strongman, Strongman kills Ann, Jailer > Strongman", "Ann"),
    "an unused shot beats no doctor": (4, "Strongman kills Ann, Doctor > Ann", ""),
    "an unused shot beats no jail": (2, "Strongman kills Ann, Jailer > Strongman", ""),
    "strength does not help the goon": (4, "Strongman, Goon kills Ann, Doctor > Ann", ""),
    "strength does not free the goon": (2, "Strongman, Goon kills Ann, Jailer > Goon", ""),
    "a babysitter protects": (5, "Sitter > Ann, Goon kills Ann", ""),
    "a babysitter's target dies too": (5, "Sitter > Ann, Goon kills Sitter", "Ann Sitter"),
    "a babysitter's mafia target dies too": (5, "Sitter > Goon, Goon kills Sitter", "Goon Sitter"),
    "a babysitter who is saved": (5, "Sitter > Ann, Doctor > Sitter, Goon kills Sitter", ""),
    "a babysitter who stayed at home": (5, "Goon kills Sitter", "Sitter"),
    "a babysitter elsewhere": (5, "Sitter > Bob, Goon kills Ann", "Ann"),
    "a jailed babysitter binds nobody": (
        3,
        "Jailer > Sitter, Sitter > Ann, Strongman, Strongman kills Sitter",
        "Sitter",
    ),
    "a doctor protects": (5, "Doctor > Ann, Goon kills Ann", ""),
    "a doctor elsewhere": (5, "Doctor > Bob, Goon kills Ann", "Ann"),
    "a doctor blocks nobody": (5, "Doctor > Goon, Goon kills Ann", "Ann"),
    "a doctor's target outlives the doctor": (5, "Doctor > Ann, Goon kills Doctor", "Doctor"),
}

RESULTS = {
    "rolecop on a townie": (6, "Rolecop > Ann", "Rolecop: No Role"),
    "rolecop on the goon": (6, "Rolecop > Goon", "Rolecop: No Role"),
    "rolecop on a power role": (5, "Rolecop > Sitter", "Rolecop: Babysitter"),
    "rolecop on his victim": (6, "Rolecop > Doctor, Rolecop kills Doctor", "Rolecop: Doctor"),
    "watcher alone": (6, "Watcher > Ann", "Watcher: Ann was targeted by nobody"),
    "watcher sees the killer": (6, "Watcher > Ann, Goon kills Ann", "Watcher: Ann was targeted by Goon"),
    "watcher sees a kill that fails": (
        6,
        "Watcher > Ann, Goon kills Ann, Doctor > Ann",
        "Watcher: Ann was targeted by Doctor and Goon",
    ),
    "watcher sees two actions as one name": (
        6,
        "Watcher > Ann, Rolecop > Ann, Rolecop kills Ann",
        "Rolecop: No Role; Watcher: Ann was targeted by Rolecop",
    ),
    "watcher does not see who leaves": (6, "Watcher > Goon, Goon kills Ann", "Watcher: Goon was targeted by nobody"),
    "a dead watcher gets nothing": (6, "Watcher > Ann, Goon kills Watcher", ""),
    "a killed doctor is still seen": (
        6,
        "Watcher > Ann, Doctor > Ann, Goon kills Doctor",
        "Watcher: Ann was targeted by Doctor",
    ),
    "tracker on an idle player": (7, "Tracker > Ann", "Tracker: Ann targeted nobody"),
    "tracker on the killer": (7, "Tracker > Goon, Goon kills Ann", "Tracker: Goon targeted Ann"),
    "tracker on the killer's partner": (7, "Tracker > Rolecop, Goon kills Ann", "Tracker: Rolecop targeted nobody"),
    "tracker on the victim": (7, "Tracker > Ann, Goon kills Ann", "Tracker: Ann targeted nobody"),
    "tracker sees both actions": (
        7,
        "Tracker > Rolecop, Rolecop > Bob, Rolecop kills Ann",
        "Rolecop: No Role; Tracker: Rolecop targeted Ann and Bob",
    ),
    "tracker and watcher see each other": (
        7,
        "Tracker > Watcher, Watcher > Tracker",
        "Tracker: Watcher targeted Tracker; Watcher: Tracker was targeted by nobody",
    ),
    "watcher sees the tracker": (
        7,
        "Tracker > Ann, Watcher > Ann",
        "Tracker: Ann targeted nobody; Watcher: Ann was targeted by Tracker",
    ),
    "immunity hides from the tracker": (
        8,
        "Immune, Immune kills Ann, Tracker > Immune",
        "Tracker: Immune targeted nobody",
    ),
    "unused immunity is tracked": (8, "Immune kills Ann, Tracker > Immune", "Tracker: Immune targeted Ann"),
    "immunity hides from the watcher": (
        8,
        "Immune, Immune kills Ann, Watcher > Ann",
        "Watcher: Ann was targeted by nobody",
    ),
    "unused immunity is watched": (8, "Immune kills Ann, Watcher > Ann", "Watcher: Ann was targeted by Immune"),
    "immunity does not hide the goon": (8, "Immune, Goon kills Ann, Tracker > Goon", "Tracker: Goon targeted Ann"),
    "immunity fools the cop": (9, "Immune, Cop > Immune", "Cop: Immune is a Vanilla Townie"),
    "unused immunity fools no cop": (9, "Cop > Immune", "Cop: Immune is not a Vanilla Townie"),
    "immunity shows no motion out": (10, "Immune, Immune kills Ann, Detector > Immune", "Detector: No Motion detected"),
    "immunity shows no motion in": (
        10,
        "Immune, Cop > Immune, Detector > Immune",
        "Cop: Immune is a Vanilla Townie; Detector: No Motion detected",
    ),
    "unused immunity shows motion": (10, "Immune kills Ann, Detector > Immune", "Detector: Motion detected"),
    "cop on a townie": (9, "Cop > Ann", "Cop: Ann is a Vanilla Townie"),
    "cop on the goon": (9, "Cop > Goon", "Cop: Goon is not a Vanilla Townie"),
    "cop on a town power role": (9, "Cop > Tracker", "Cop: Tracker is not a Vanilla Townie"),
    "cop on the victim": (9, "Cop > Ann, Goon kills Ann", "Cop: Ann is a Vanilla Townie"),
    "a dead cop gets nothing": (9, "Cop > Goon, Goon kills Cop", ""),
    "detector's own visit": (11, "Detector > Ann", "Detector: No Motion detected"),
    "detector on the killer": (11, "Detector > Goon, Goon kills Ann", "Detector: Motion detected"),
    "detector on the victim": (11, "Detector > Ann, Goon kills Ann", "Detector: Motion detected"),
    "detector elsewhere": (11, "Detector > Bob, Goon kills Ann", "Detector: No Motion detected"),
    "a block is motion": (11, "Detector > Ann, Blocker > Ann", "Detector: Motion detected"),
    "a blocked visit is no motion": (
        12,
        "Detector > Ann, Visitor > Ann, Blocker > Visitor",
        "Detector: No Motion detected",
    ),
    "a blocked kill is no motion": (
        12,
        "Detector > Ann, Goon kills Ann, Blocker > Goon",
        "Detector: No Motion detected",
    ),
    "a blocked cop": (11, "Cop > Ann, Blocker > Cop", "Cop: No Result"),
    "a blocked detector": (11, "Detector > Ann, Blocker > Detector", "Detector: No Result"),
    "the blocked are not told": (11, "Blocker > Cop", ""),
    "a blocked and killed cop gets nothing": (11, "Cop > Ann, Blocker > Cop, Goon kills Cop", ""),
}


def both_ways(roll, actions, **rules):
    """The night as entered, and backwards: the order of entry must play no part."""
    backwards = ", ".join(reversed(actions.split(", ")))
    return [play(wheel(roll, **rules), each) for each in (actions, backwards)]


@pytest.mark.parametrize(("roll", "actions", "deaths"), DEATHS.values(), ids=DEATHS)
def test_who_dies(roll, actions, deaths):
    table = play(wheel(roll), actions)
    assert (dead(table), table.log("refused", "result")) == (deaths.split(), [])


@pytest.mark.parametrize(("roll", "actions", "results"), RESULTS.values(), ids=RESULTS)
def test_who_is_told_what(roll, actions, results):
    for table in both_ways(roll, actions):
        assert ("; ".join(told(table)), table.log("refused")) == (results, [])


@pytest.mark.parametrize(
    ("roll", "actions", "names"),
    [
        (6, "Watcher > Ann, Goon kills Ann, Doctor > Ann", ["Doctor", "Goon"]),
        (7, "Tracker > Goon, Goon kills Ann", ["Ann"]),
        (7, "Tracker > Ann", []),
        (9, "Cop > Ann", None),
    ],
)
def test_only_a_trackers_and_a_watchers_result_has_names(roll, actions, names):
    assert play(wheel(roll), actions).brief("result", "names") == [(names,)]


@pytest.mark.parametrize(
    ("setting", "roll", "actions", "usual", "changed"),
    [
        (
            {"roleblocker_beats_jailkeeper": False},
            1,
            "Blocker > Jailer, Jailer > Blocker, Blocker kills Ann",
            "Ann",
            "",
        ),
        ({"roleblocker_beats_jailkeeper": False}, 1, "Blocker > Jailer, Jailer > Ann, Goon kills Ann", "Ann", "Ann"),
        (
            {"protection_stops_other_deaths": True},
            5,
            "Sitter > Ann, Doctor > Ann, Goon kills Sitter",
            "Ann; Sitter",
            "Sitter",
        ),
        ({"protection_stops_other_deaths": True}, 5, "Sitter > Ann, Goon kills Sitter", "Ann; Sitter", "Ann; Sitter"),
        (
            {"immunity_blinds_watcher": False},
            8,
            "Immune, Watcher > Immune, Tracker > Immune",
            "Tracker: Immune targeted nobody; Watcher: Immune was targeted by nobody",
            "Tracker: Immune targeted nobody; Watcher: Immune was targeted by Tracker",
        ),
        (
            {"immunity_hides_motion_at_victim": True},
            10,
            "Immune, Immune kills Ann, Detector > Ann",
            "Ann; Detector: Motion detected",
            "Ann; Detector: No Motion detected",
        ),
        ({"role_and_kill": False}, 4, "Strongman, Strongman kills Ann, Doctor > Ann", "Ann", "Ann"),
        ({"role_and_kill": False}, 8, "Immune, Immune kills Ann", "Ann", "Ann"),
        ({"role_and_kill": False}, 1, "Blocker > Jailer, Jailer > Ann, Goon kills Ann", "Ann", "Ann"),
    ],
)
def test_a_setting_changes_its_own_ruling_and_no_other(setting, roll, actions, usual, changed):
    for rules, expected in (({}, usual), (setting, changed)):
        for table in both_ways(roll, actions, **rules):
            assert ("; ".join(dead(table) + told(table)), table.log("refused")) == (expected, [])


@pytest.mark.parametrize(
    ("roll", "actions", "deaths", "results"),
    [
        (6, "Rolecop > Doctor, Rolecop kills Ann", [], ["Rolecop: Doctor"]),
        (6, "Rolecop kills Ann, Rolecop > Doctor", ["Ann"], []),
        (1, "Blocker > Jailer, Blocker kills Ann", [], []),
    ],
)
def test_where_a_role_may_not_also_kill_the_later_action_is_refused(roll, actions, deaths, results):
    table = play(wheel(roll, role_and_kill=False), actions)
    assert (dead(table), told(table), table.brief("refused", "event")) == (deaths, results, [(3,)])


@pytest.mark.parametrize(
    ("roll", "action"),
    [
        (6, "Doctor > Doctor"),
        (6, "Doctor"),
        (6, "Doctor > Eve"),
        (6, "Watcher > Ann"),
        (6, "Ann > Bob"),
        (6, "Goon > Bob"),
        (6, "Doctor kills Ann"),
        (6, "Goon kills Goon"),
        (6, "Goon kills Rolecop"),
        (6, "Goon kills Eve"),
        (4, "Strongman > Ann"),
        (8, "Immune > Ann"),
    ],
)
def test_an_illegal_action_is_refused_and_does_nothing(roll, action):
    gone = ["Eve", "Watcher"] if roll == 6 else ["Dee", "Eve"]
    table = play(wheel(roll).now("kill", player=gone[0]).now("kill", player=gone[1]), action)
    assert (table.brief("refused", "event"), dead(table), told(table)) == ([(4,)], gone, [])


def test_an_illegal_action_leaves_the_earlier_one_standing():
    table = play(wheel(6), "Goon kills Ann, Goon kills Rolecop")
    assert (table.brief("refused", "event"), dead(table)) == ([(3,)], ["Ann"])
