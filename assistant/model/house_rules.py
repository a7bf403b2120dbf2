"""The rulings that a game may change: the table `[rules]`. `model/setting.py` says what a declaration may hold."""

from typing import Annotated, Literal

from assistant.model.fields import AnyLength, Table, one_of
from assistant.model.length import Length
from assistant.model.setting import MAIN, NIGHT, setting, settings_of


class Rules(Table):
    no_elimination_at_half: bool = setting(
        False, "Half the votes are enough for No Elimination", says={True: "half of the living are enough for that"}
    )
    hammer: bool = setting(
        True,
        "A majority ends the day at once",
        says={
            True: "A majority is more than half of those who can vote, and is final.",
            False: "There is no hammer. Whoever has the most votes at the deadline is chosen; "
            "the moderator rules on a tie.",
        },
    )
    hammer_can_be_taken_back: bool = setting(
        True,
        "A hammer can be taken back in the same post",
        says={
            True: "A post is read to its end: a hammer that the same post takes back ends nothing.",
            False: "A hammer stands even if the same post takes it back.",
        },
    )
    count_plain_votes: bool = setting(
        False,
        "Votes that are not in bold count",
        says={True: 'A line that says nothing but "Vote: Name" counts even without bold.'},
    )
    count_late_votes: bool = setting(
        False,
        "Votes after the deadline count",
        says={
            True: "The day ends when the moderator says so. Votes after the deadline count until then.",
            False: "The day ends when the moderator says so. Votes after the deadline do not count.",
        },
    )
    at_deadline: Annotated[Literal["no elimination", "plurality"], one_of(["no elimination", "plurality"])] = setting(
        "no elimination",
        "At a deadline",
        fold=MAIN,
        choices={"no elimination": "Nobody is eliminated", "plurality": "The most votes decide"},
        says={
            "no elimination": "With no majority at the deadline, nobody is eliminated.",
            "plurality": "With no majority at the deadline, whoever has the most votes is eliminated; "
            "the moderator rules on a tie.",
        },
    )
    day_length: AnyLength | None = setting(None, "A day lasts", fold=MAIN, example="7 days", says="A day lasts {}.")
    night_length: AnyLength | None = setting(
        None, "A night lasts", fold=MAIN, example="2 days", says="A night lasts {}."
    )
    prod_after: AnyLength = setting(
        Length(minutes=48 * 60), "A prod is due after", fold=MAIN, says="After {} without a post you are prodded."
    )
    daytalk: bool | None = setting(None, "The mafia may talk by day")
    """Left out: as the setup recommends."""
    role_and_kill: bool = setting(True, "A Rolecop or Roleblocker may use the role and kill in one night", fold=NIGHT)
    roleblocker_beats_jailkeeper: bool = setting(True, "A Roleblocker prevails over a Jailkeeper", fold=NIGHT)
    protection_stops_other_deaths: bool = setting(
        False, "Protection also saves a Weak Visitor, and a Babysitter’s target", fold=NIGHT
    )
    immunity_blinds_watcher: bool = setting(True, "A Watcher on the immune player sees nobody", fold=NIGHT)
    immunity_hides_motion_at_victim: bool = setting(False, "An immune killer shows no motion at the victim", fold=NIGHT)


RULES = settings_of(Rules, "rules")
