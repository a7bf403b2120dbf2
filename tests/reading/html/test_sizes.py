import pytest

from assistant.reading.voting.commands import read_commands


def sized(*sizes):
    """A vote inside a tag for each size, the outermost first. A size is CSS, or the tag itself."""
    tags = [size if size.startswith("<") else f'<span style="font-size: {size}; line-height: 1">' for size in sizes]
    ends = [f"</{tag[1:-1].split()[0]}>" for tag in reversed(tags)]
    return "".join([*tags, "<b>Vote: Pike</b>", *ends])


@pytest.mark.parametrize(
    "sizes",
    [
        ["75%"] * 3,
        ["85%"] * 6,
        ["0.7em"] * 3,
        ["smaller"] * 5,
        ["9px", "65%"],
        ["8pt", "<sub>", "85%"],
        ["x-small", "<small>", "90%"],
        ['<font size="1">', "<sup>", "<sup>"],
        ["300%", "10%"],
        ["1mm"],
    ],
    ids=" ".join,
)
def test_a_vote_that_its_tags_make_tiny_is_in_doubt(sizes):
    assert [command.doubt for command in read_commands(sized(*sizes))] == ["hidden"]


@pytest.mark.parametrize(
    "sizes",
    [["85%"] * 2, ["9px"] * 5, ['<font size="1">'] * 5, ["200%", "40%"], ["50%", "14px", "50%"], ["<sub>"]],
    ids=" ".join,
)
def test_a_vote_that_can_be_read_counts(sizes):
    assert [command.doubt for command in read_commands(sized(*sizes))] == [None]


def test_a_size_ends_with_its_tag():
    html = '<span style="font-size:50%">Psst.</span>' * 3 + sized("60%")
    assert [command.doubt for command in read_commands(html)] == [None]
