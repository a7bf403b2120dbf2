import pytest

from tests.games import Table


@pytest.mark.parametrize(
    "typed",
    [
        "Foxglove's buddy Pike",
        "Foxglove’s scum partner, Pike",
        "Fox's buddy pike for lurking",
        "Foxglove's buddy",
        "Foxglve's buddy",
        "Foxglove defender Pike",
        "the buddy of Foxglove, Pike",
        "Foxglove's Pike",
    ],
)
def test_a_name_that_only_describes_the_target_is_flagged(typed):
    table = Table().dawn().vote(typed, "Marigold")
    assert (table.log("vote"), table.brief("flag", "counted")) == ([], [(False,)])


@pytest.mark.parametrize(
    "typed",
    [
        "Foxglove's slot",
        "for Foxglove's lynch",
        "Foxglove's replacement",
        "Foxglove for voting Pike",
        "Foxglove, Pike's buddy",
    ],
)
def test_words_about_the_target_leave_the_vote(typed):
    assert Table().dawn().vote(typed, "Marigold").brief("vote", "target") == [("Foxglove",)]
