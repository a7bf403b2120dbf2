"""Whole custom games: what roles do by day and across phases, and when the game is won."""

import random

import pytest

from assistant.game.drafts.agenda import due
from assistant.model.results import Decision
from tests.games import FIVE, Table
from tests.rules.nights.random_nights import random_lineup


def game(cast, **rules):
    """Players are named by a letter and "ox". A role that names no side is town."""
    roles = {f"{item[0]}ox": item[2:] for item in cast.split("; ")}
    sided = {name: role if "Mafia" in role or "Killer" in role else f"Town {role}" for name, role in roles.items()}
    return Table("custom", sided, rules).dawn()


def dead(table):
    return "".join(name[0] for (name,) in table.brief("flip", "player"))


def winner(table):
    return [side for (side,) in table.brief("win", "side")]


def next_day(table, number=2):
    return table.now("day", number=number).post("Nobody", "Hello")


VILLAGE = "V=Vanilla; W=Vanilla; X=Vanilla"


@pytest.mark.parametrize(
    ("shot", "deaths", "won"),
    [({"target": "Mox"}, "AM", ["town"]), ({"target": "Vox"}, "AV", ["mafia"]), ({}, "A", ["mafia"])],
)
def test_the_win_waits_for_a_vengeful(shot, deaths, won):
    table = game("A=Vengeful; V=Vanilla; M=Mafia Goon").vote("Aox", "Vox", "Mox")
    assert winner(table) == []
    table.now("use", player="Aox", **shot)
    assert (dead(table), winner(table)) == (deaths, won)


def test_a_vengeful_who_shoots_the_last_of_their_group_strands_its_traitor():
    table = game(f"A=Mafia Vengeful; M=Mafia Goon; T=Mafia Traitor; Y=Vanilla; {VILLAGE}").now(
        "eliminate", player="Aox"
    )
    table.now("use", player="Aox", target="Mox")
    assert (dead(table), winner(table)) == ("AMT", ["town"])


def test_a_vengeful_of_another_day_has_no_shot():
    assert winner(
        game("A=Day 2 Vengeful; V=Vanilla; W=Vanilla; M=Mafia Goon; N=Mafia Goon").vote("Aox", "Vox", "Mox", "Nox")
    )


def test_a_vengeful_who_is_killed_at_night_has_no_shot():
    table = next_day(game(f"A=Vengeful; M=Mafia Goon; {VILLAGE}").now("night").act("Mox", "Aox", "kill"))
    assert dead(table.now("use", player="Aox", target="Mox")) == "A"
    assert table.log("refused")


@pytest.mark.parametrize(("rules", "deaths"), [({}, "MT"), ({"traitor_dies_with_group": False}, "M")])
def test_a_traitor_dies_with_the_group(rules, deaths):
    assert dead(game(f"M=Mafia Goon; T=Mafia Traitor; {VILLAGE}", **rules).now("eliminate", player="Mox")) == deaths


@pytest.mark.parametrize(
    ("target", "deaths", "won"), [("Mafia Odd-Night Bulletproof", "M", ["town"]), ("Mafia Bulletproof", "", [])]
)
def test_a_shot_by_day_meets_passive_parts_and_can_win(target, deaths, won):
    table = game(f"A=Dayvig; M={target}; {VILLAGE}").now("use", player="Aox", target="Mox")
    assert (dead(table), winner(table)) == (deaths, won)


def test_a_day_part_is_used_once_a_day():
    table = game(f"A=Day Cop; M=Mafia Goon; {VILLAGE}")
    table.now("use", player="Aox", target="Mox").now("use", player="Aox", target="Vox")
    next_day(table).now("use", player="Aox", target="Wox")
    assert table.brief("result", "text", "answer") == [("Mox is not town", True), ("Wox is town", False)]


@pytest.mark.parametrize(
    ("backup", "checks"), [("Deputy", 2), ("Universal Backup", 1), ("Nurse", 0), ("Mafia Universal Backup", 0)]
)
def test_a_backup_has_the_part_from_the_next_phase(backup, checks):
    table = game(f"A=1-Shot Cop; B={backup}; M=Mafia Goon; Y=Vanilla; {VILLAGE}").now("eliminate", player="Aox")
    next_day(table.act("Box", "Vox", "Cop")).now("night")
    next_day(table.act("Box", "Wox", "Cop", night=2), 3)
    assert len(table.log("result")) == checks


def test_an_enablers_death_ends_the_part():
    table = game(f"A=Cop Enabler; B=Cop; M=Mafia Goon; {VILLAGE}").now("eliminate", player="Aox").act("Box", "Mox")
    assert (next_day(table).log("result"), len(table.log("refused"))) == ([], 1)


@pytest.mark.parametrize(
    ("voter", "target", "votes"),
    [
        ("Vanilla", "Vanilla", 4),
        ("Double Voter", "Vanilla", 3),
        ("Vanilla", "Loved", 5),
        ("Vanilla", "Hated", 3),
        ("Day 2 Double Voter", "Vanilla", 4),
    ],
)
def test_vote_powers_move_the_hammer(voter, target, votes):
    *first, last = ["Aox", "Vox", "Wox", "Xox", "Mox"][:votes]
    table = game(f"A={voter}; B={target}; M=Mafia Goon; {VILLAGE}").vote("Box", *first)
    assert dead(table) == ""
    assert dead(table.vote("Box", last)) == "B"


def test_a_nights_deaths_are_taken_together_and_may_draw():
    table = game("M=Mafia Goon; S=Serial Killer; V=Vanilla").now("eliminate", player="Vox")
    assert winner(next_day(table.act("Mox", "Sox", "kill").act("Sox", "Mox", "kill"))) == [None]


def test_the_day_waits_for_a_by_hand_action_only_if_it_was_used():
    table = game(f"A=Oracle; M=Mafia Goon; {VILLAGE}").now("night")
    assert next_day(table).game.state.day == 2
    assert table.act("Aox", "Mox").game.state.day == 1
    assert table.event("outcome", night=1, player="Aox", by="Aox", effect="nothing").game.state.day == 2


def random_game(dice):
    """Any roles, and events of every kind at any time, most of them illegal."""
    extras = ["Vengeful", "Dayvig", "Day Cop", "Day Imp", "Deputy", "Universal Backup", "Cop Enabler", "Loved", "", ""]
    cast = {f"{letter}ox": seat.role for letter, seat in zip("ABCDEFGHIJ", random_lineup(dice, 10).living, strict=True)}
    table = Table("custom", {name: f"{role}, {dice.choice(extras)}" for name, role in cast.items()}).dawn()
    for day in range(1, 5):
        for _ in range(4):
            player, target = dice.sample(list(cast), 2)
            table.now("use", player=player, target=target, effect=dice.choice(["nothing", "death", "usual"]))
        player, target = dice.sample(list(cast), 2)
        table.now(dice.choice(["eliminate", "eliminate", "kill"]), player=player)
        table.now("use", player=player, target=target).now("night").post("Nobody", "Dusk")
        for player in dice.sample(list(cast), 8):
            target, second = dice.sample(list(cast), 2)
            more = dice.choice([{}, {}, {"second_target": second}])
            table.event("action", night=day, player=player, action=dice.choice(["role", "kill"]), target=target, **more)
            table.event(
                "outcome", night=day, player=second, by=player, effect=dice.choice(list(Decision)).value, text="x"
            )
        next_day(table, day + 1)
    return table


def test_no_events_stop_a_replay_or_kill_a_player_twice():
    used = 0
    for seed in range(40):
        game = random_game(random.Random(seed)).game
        flips = [entry.as_dict()["player"] for entry in game.state.log if entry.type == "flip"]
        assert len(flips) == len(set(flips))
        assert set(game.state.lineup.living) == set(game.state.living)
        assert all(draft.write() for draft in due(game).drafts)
        used += len(game.state.day_uses)
    assert used > 40


def night_of(roles, *actions):
    table = Table("custom", dict(zip(FIVE, roles, strict=True))).dawn().now("night")
    for player, action, target in actions:
        table.act(player, target, action)
    return table.dawn(2)


@pytest.mark.parametrize("named", ["role", "Doctor", "Tracker"])
def test_a_combined_roles_target_gets_every_part(named):
    roles = ["Town Combined Tracker Doctor", "Mafia Goon", "Town Visitor", "VT", "VT"]
    actions = ("Marigold", named, "Foxglove"), ("Quillfeather", "kill", "Foxglove"), ("Foxglove", "role", "Pike")
    table = night_of(roles, *actions)
    assert (table.brief("result", "names"), table.log("flip", "refused")) == ([(["Pike"],)], [])


@pytest.mark.parametrize(("messenger", "answer"), [("Town Messenger", True), ("Town 1-Shot Messenger", False)])
def test_a_traffic_analyst_finds_a_messenger_who_can_still_send(messenger, answer):
    table = night_of(["Town Traffic Analyst", "Mafia Goon", messenger, "VT", "VT"], ("Marigold", "role", "Foxglove"))
    table.event("action", night=1, player="Foxglove", action="role", target="Pike", message="Hello")
    assert table.brief("result", "answer") == [(answer,)]
