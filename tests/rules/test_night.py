from itertools import product

import pytest

from assistant.model.gamefile import Rules
from assistant.model.seat import Seat
from assistant.rules.night import Order, resolve
from assistant.rules.roles import is_mafia, role_of
from tests.games import MOD, Table, wheel_roles

FLIPPED = Rules(
    roleblocker_beats_jailkeeper=False,
    protection_stops_other_deaths=True,
    immunity_blinds_watcher=False,
    immunity_hides_motion_at_victim=True,
)


def every_night(roll):
    """Four actions can meet at most four townies, and townies are alike: each takes the next unused one."""
    seats = [Seat(name, role) for name, role in wheel_roles(roll).items()]
    special, townies = seats[:4], seats[4:8]
    kills = [Order(a, "kill", t) for a in special if is_mafia(a) for t in special + townies if not is_mafia(t)]
    uses = [
        [Order(a, "role", t) for t in (special + townies if role_of(a).verb else [None]) if t is not a]
        for a in special[:3]
    ]
    for chosen in product(*([None, *options] for options in (kills, *uses))):
        orders = [order for order in chosen if order]
        met = list(dict.fromkeys(order.target for order in orders if order.target in townies))
        if met == townies[: len(met)]:
            yield orders


def essence(night, without=None):
    return set(night.deaths), sorted((r.seat.name, r.text) for r in night.results if r.seat is not without)


@pytest.mark.parametrize("rules", [Rules(), FLIPPED], ids=["default", "flipped"])
@pytest.mark.parametrize("roll", range(1, 13))
def test_the_invariants_hold_for_every_night(roll, rules):
    nights = 0
    for orders in every_night(roll):
        nights += 1
        night = resolve(orders, rules)
        done = [order for order in orders if order.actor not in night.blocked]
        kill = next((order for order in done if order.kind == "kill"), None)
        used = {order.actor.role: order for order in done if order.kind == "role"}
        strong = kill and "1-Shot Strongman" in used and used["1-Shot Strongman"].actor is kill.actor
        guarded = {used[role].target for role in ("Doctor", "Jailkeeper", "Babysitter") if role in used}
        killed = {kill.target} if kill and (strong or kill.target not in guarded) else set()
        others = set()
        if (sitter := used.get("Babysitter")) and sitter.actor in killed:
            others.add(sitter.target)
        if (visitor := used.get("Weak Visitor")) and is_mafia(visitor.target):
            others.add(visitor.actor)
        if rules.protection_stops_other_deaths:
            others -= {used[role].target for role in ("Doctor", "Jailkeeper") if role in used}
        assert set(night.deaths) == killed | others
        assert not {result.seat for result in night.results} & set(night.deaths)
        for seat, blocker in night.blocked.items():
            assert any(o.actor is blocker and o.target is seat and o.power.blocks for o in done)
            idle = resolve([order for order in orders if order.actor is not seat], rules)
            assert essence(night, without=seat) == essence(idle, without=seat)
        for shuffled in (orders[::-1], orders[1:] + orders[:1]):
            again = resolve(shuffled, rules)
            assert (essence(again), again.story) == (essence(night), night.story)
    assert nights > 300


def night(roll, *actions, **rules):
    table = Table("wheel", wheel_roles(roll), rules).dawn().now("night").post(MOD, "Time.")
    for action in actions:
        table.act(*action)
    return table.dawn(2)


@pytest.mark.parametrize(
    ("roll", "actions", "setting", "usual", "changed"),
    [
        # Roleblocker Marigold, Weak Visitor Quillfeather, Jailkeeper Foxglove.
        (
            1,
            [("Marigold", "Foxglove"), ("Foxglove", "Marigold"), ("Marigold", "Wallaby", "kill")],
            {"roleblocker_beats_jailkeeper": False},
            ["Wallaby"],
            [],
        ),
        # Strongman Marigold, Babysitter Quillfeather, Doctor Foxglove.
        (
            4,
            [("Quillfeather", "Wallaby"), ("Foxglove", "Wallaby"), ("Pike", "Quillfeather", "kill")],
            {"protection_stops_other_deaths": True},
            ["Quillfeather", "Wallaby"],
            ["Quillfeather"],
        ),
        # Watcher Marigold, Tracker Quillfeather, Investigation Immune Foxglove.
        (
            8,
            [("Foxglove",), ("Marigold", "Foxglove"), ("Quillfeather", "Foxglove")],
            {"immunity_blinds_watcher": False},
            ["Foxglove was targeted by nobody", "Foxglove targeted nobody"],
            ["Foxglove was targeted by Quillfeather", "Foxglove targeted nobody"],
        ),
        # Investigation Immune Marigold, Vanilla Cop Quillfeather, Motion Detector Foxglove.
        (
            10,
            [("Marigold",), ("Marigold", "Wallaby", "kill"), ("Foxglove", "Wallaby")],
            {"immunity_hides_motion_at_victim": True},
            ["Motion detected", "Wallaby"],
            ["No Motion detected", "Wallaby"],
        ),
        # Doctor Marigold, Rolecop Quillfeather, Watcher Foxglove.
        (
            6,
            [("Quillfeather", "Marigold"), ("Quillfeather", "Wallaby", "kill")],
            {"role_and_kill": False},
            ["Doctor", "Wallaby"],
            ["Doctor"],
        ),
    ],
)
def test_each_setting_changes_its_ruling(roll, actions, setting, usual, changed):
    for rules, expected in (({}, usual), (setting, changed)):
        log = night(roll, *actions, **rules).log("flip", "result")
        assert [entry.get("text", entry["player"]) for entry in log] == expected


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (("Marigold", "Marigold"), "Nobody targets themselves"),
        (("Marigold",), "needs a target"),
        (("Pike", "Quillfeather", "kill"), "do not kill their own"),
        (("Marigold", "Wallaby", "kill"), "can be performed by Quillfeather or Pike"),
        (("Wallaby", "Pike"), "no role to use"),
    ],
)
def test_an_illegal_action_is_refused_with_the_reason(action, words):
    table = night(6, action)
    ((text,),) = table.brief("refused", "text")
    assert words in text
    assert table.log("flip", "result") == []
