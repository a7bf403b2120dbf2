import html

import pytest

from assistant.model.seat import Seat
from assistant.reading.moderators.counts import read_count
from assistant.reading.seats.names import Names
from tests.games import FIVE

USUAL = {"Marigold": "Pike", "Foxglove": "Pike", "Cinnabar": None}


def read(text, roster=FIVE, escape=True):
    seats = [Seat(name) for name in roster]
    count = read_count((html.escape(text) if escape else text).replace("\n", "<br>"), Names(seats), seats)
    return count and ({voter.name: target and target.name for voter, target in count.votes.items()}, count.label)


@pytest.mark.parametrize(
    "text",
    [
        "Pike (2): Marigold (#12), Foxglove (#15, counts 2, guessed) E-1\nNot voting (1): Cinnabar",
        "Pike - 2 (Marigold, Foxglove)\nQuillfeather - 0 - nobody\nNot Voting - 1 (Cinnabar)",
        "(2) Pike — Marigold; Foxglove (L-1)\n(1) No vote — Cinnabar",
        "[L-1] Pike [2] Marigold and Foxglove <-- careful, Quillfeather\nPlayers not voting: Cinnabar",
        "4. Pike (replaced Wren) (2): Marigold, Foxglove\nNot voting: Cinnabar",
        "Pike: Marigold, Foxglove (2)\nNot voting: Cinnabar",
        "Pike (2)\nMarigold\nFoxglove\nNot voting:\nCinnabar\nQuillfeather has been prodded.",
        "Pike (2): Marigold, Foxglove\nNot voting:\nCinnabar\nNo Lynch",
        "Pyke (2): Mari, Foxglvoe\nNot voting: Cinna",
        "Marigold votes Pike\nFoxglove -> Pike\nNot voting: Cinnabar",
        "Pike (2): Marigold, Foxglove\nNot voting: Cinnabar\nVote history\nMarigold: Foxglove, Pike",
        "Pike (2): Marigold, Foxglove, Quillfeather\nNot voting: Cinnabar, Quillfeather",
    ],
)
def test_layouts(text):
    assert read(text) == (USUAL, None)


@pytest.mark.parametrize(
    "markup",
    [
        "<table><tr><td>Pike</td><td>2</td><td>Marigold, Foxglove</td></tr><tr><td>Not voting<td>1<td>Cinnabar</table>",
        "[spoiler]Pike (2): Marigold, <s>Quillfeather</s>, Foxglove\nNot voting: Cinnabar[/spoiler]",
        "<blockquote><cite>Vote Count wrote:</cite>Pike (2): Marigold, Foxglove\nNot voting: Cinnabar</blockquote>",
    ],
)
def test_frames(markup):
    assert read(markup, escape=False) == (USUAL, None)


def test_a_quoted_count_is_not_posted_again():
    assert read("<blockquote><cite>Oak wrote:</cite>Pike (1): Marigold</blockquote>Fixed.", escape=False) is None


@pytest.mark.parametrize("heading", ["Vote count 2.3", "VC #2.03", "Day 2, Votecount 3"])
def test_labels(heading):
    assert read(f"{heading}\nNo Lynch (1): Pike") == ({"Pike": "No Elimination"}, (2, 3))


def test_everyone_else_is_not_voting():
    assert read("Pike (1): Marigold\nNot voting: everyone else")[0] == dict.fromkeys(FIVE) | {"Marigold": "Pike"}


def test_of_two_counts_the_later_is_read():
    text = "Vote count 1.9\nPike (1): Marigold\nPike is gone.\nVote count 2.1\nFoxglove (1): Marigold"
    assert read(text) == ({"Marigold": "Foxglove"}, (2, 1))


def test_minigames_and_odd_names():
    roster = ["Gatekeeper", "[b]x[/b]", "A, B", "???", "2", "E"]
    text = "The Gate\nGatekeeper (1): [\u200bb]x[\u200b/b] (#2) E-1\nNot voting (2): A, B, ???"
    text += "\nThe Wall\n2 (1): E (#2) E-1"
    assert read(text, roster)[0] == {"[b]x[/b]": "Gatekeeper", "A, B": None, "???": None, "E": "2"}


@pytest.mark.parametrize(
    "text",
    [
        "Players (5):\n1. Marigold\n2. Quillfeather\n3. Foxglove\n4. Pike\n5. Cinnabar\nVote in bold.",
        "Vote counts: 1.1, 1.2\nPike |\nMarigold\nFoxglove",
        "Alive (3): Marigold, Quillfeather, Foxglove\nDead (2): Pike, Cinnabar",
        "Pike, 1-Shot Cinnamon Baker, killed Night 1 (2)",
        "Pike (2 prods) will be replaced. Marigold, please vote.",
        "Mafia: Pike, Marigold\nPike: Foxglove\nThe vote was close.",
        "Pike was not voting Marigold, so I have fixed the vote count.",
        "Gate (2/3): Marigold (#3), Pike (#4)\nNot signed up (1): Foxglove",
    ],
)
def test_lists_and_prose_are_no_counts(text):
    assert read(text, [*FIVE, "Gatekeeper"]) is None
