import pytest

from assistant.reading.sides import is_group, side_called, side_in

ROLES = {
    "town": [
        "Town Roleblocker",
        "vanilla townie",
        "Vanilla Towne",
        "2-Shot TOWN Vigilante",
        "Doctor (Town)",
        "Villager",
    ],
    "mafia": [
        "Mafia Godfather",
        "Ascetic Mafia Encryptor",
        "Mafia 2-Shot Roleblocker",
        "Mafia X-Shot Cop",
        "Mafia\tAlien",
    ],
    "mafia a": ["Mafia A Goon", "Roleblocker, mafia-a"],
    "mafia 2": ["Mafia 2 Goon"],
    "werewolf": ["Werewolf Traitor", "Werewolf One-shot Gunsmith"],
    "serial killer": ["Third Party Serial Killer", "Serial-Killer 1-Shot Strongman"],
    None: [
        "Roleblocker",
        "Goon",
        "Traitor",
        "Third Party Arsonist",
        "Town Mafia Cop",
        "Anti-Town Cop",
        "Downtown Cop",
        "",
    ],
}


@pytest.mark.parametrize(("role", "side"), [(role, side) for side, roles in ROLES.items() for role in roles])
def test_a_side_comes_only_from_its_own_words(role, side):
    assert side_in(role) == side


def test_a_side_key_is_a_usual_side_or_the_games_own():
    typed = ["The Mafia", "Townie", "werewolves", "MAFIA-B", "Red Mafia", "Cult"]
    sides = [side_called(each) for each in typed]
    assert sides == ["mafia", "town", "werewolf", "mafia b", "red mafia", "cult"]
    assert [is_group(side) for side in sides] == [True, False, True, True, True, False]
