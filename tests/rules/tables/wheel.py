"""Games of the wheel in which each player is named after their role, so that a night reads as one line."""

from tests.games import GOON, MOD, TOWNIE, Table

WHEEL = {
    "Visitor": "Weak Visitor",
    "Jailer": "Jailkeeper",
    "Strongman": "1-Shot Strongman",
    "Sitter": "Babysitter",
    "Doctor": "Doctor",
    "Rolecop": "Rolecop",
    "Watcher": "Watcher",
    "Tracker": "Tracker",
    "Immune": "2-Shot Investigation Immune",
    "Cop": "Vanilla Cop",
    "Detector": "Motion Detector",
    "Blocker": "Roleblocker",
}
TOWNIES = ["Ann", "Bob", "Cyd", "Dee", "Eve"]


def wheel(roll, **rules):
    """Day 1, with the rolled role and its neighbours."""
    names = [list(WHEEL)[(roll + step) % 12] for step in (-2, -1, 0)]
    roles = {name: WHEEL[name] for name in names} | {"Goon": GOON} | dict.fromkeys(TOWNIES, TOWNIE)
    return Table("wheel", roles, rules).dawn()


def enter(table, night, actions):
    """`Goon kills Ann, Doctor > Ann, Strongman, Cop passes`: a kill, a role with a target, one without, and a pass."""
    for action in filter(None, actions.split(", ")):
        match action.split():
            case [player, "kills", target]:
                table.act(player, target, "kill", night)
            case [player, ">", target]:
                table.act(player, target, night=night)
            case [player]:
                table.act(player, night=night)
            case [player, "passes" | "withdraws" as word]:
                table.event("pass" if word == "passes" else "withdraw", night=night, player=player, action="role")
            case _:
                raise ValueError(action)
    return table


def play(table, *nights):
    """End each day with no elimination, and play its night through to the dawn."""
    for night, actions in enumerate(nights, 1):
        enter(table.now("night").post(MOD, "Time."), night, actions).dawn(night + 1)
    return table


def dead(table):
    return sorted(entry["player"] for entry in table.log("flip"))


def told(table):
    return sorted(f"{entry['player']}: {entry['text']}" for entry in table.log("result"))
