"""The rulings on roles and nights that a setup or a game may change."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from assistant.model.fields import Name, Table, one_of

NightZero = Literal["none", "free result", "no kills", "full"]
LastWinner = Literal["draw", "town", "mafia"]


class NightRules(Table):
    role_and_kill: bool = Field(
        default=True, description="Whoever performs their side's kill may also use a role that night."
    )
    roleblocker_beats_jailkeeper: bool = Field(
        default=True, description="A Roleblocker prevails when they and a Jailkeeper target each other."
    )
    protection_stops_other_deaths: bool = Field(
        default=False, description="Protection also stops deaths that are no kills, such as a Weak player's."
    )
    immunity_blinds_watcher: bool = Field(
        default=True, description="A Watcher sees nobody at an Investigation Immune player."
    )
    immunity_hides_motion_at_victim: bool = Field(
        default=False, description="An Investigation Immune player makes no motion at their target."
    )
    cop_finds_only_mafia: bool = Field(
        default=False, description="A Cop finds only Mafia, and no Werewolf or Serial Killer."
    )
    seer_finds_only_werewolves: bool = Field(default=False, description="A Seer finds only Werewolves.")
    vanilla_result: Name = Field(default="Vanilla", description="What a Role Cop is told of a player with no part.")
    night_zero: Annotated[NightZero, one_of(get_args(NightZero))] = Field(
        default="none", description="What happens before Day 1. With a free result, each Cop is told of one townie."
    )
    group_knows_traitor: bool = Field(default=False, description="A group is told who its Traitor is.")
    traitor_dies_with_group: bool = Field(
        default=True, description="A Traitor dies with the last other member of the group."
    )
    group_knows_deal: bool = Field(default=False, description="A group is told which power roles were dealt.")
    when_nobody_lives: Annotated[LastWinner, one_of(get_args(LastWinner))] = Field(
        default="draw", description="Who wins if the last players die together."
    )
    show_vote_powers: bool = Field(
        default=False, description="Counts show a Double Voter's weight, and Loved and Hated."
    )
