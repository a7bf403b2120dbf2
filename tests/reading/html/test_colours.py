import pytest

from assistant.reading.html.markup import styled_lines
from assistant.reading.html.tags import HIDDEN


def style_of(css):
    [[(_, style)]] = styled_lines(f'<span style="{css}">words</span>', without=0)
    return style


LOST = [
    "snow",
    "Ivory",
    "#FFF",
    "#fefefe",
    "fffffe",
    "#0000",
    "rgb(250 250 250)",
    "rgba(0, 0, 0, .05)",
    "hsl(0,0%,99%)",
]


@pytest.mark.parametrize(
    "css", [*(f"font-weight:bold; color: {colour}" for colour in LOST), "opacity:.1", "font-size:0"]
)
def test_text_that_is_lost_on_the_page_is_hidden(css):
    assert style_of(css) & HIDDEN


@pytest.mark.parametrize(
    "css", ["color:yellow", "color:#ccc", "color:nonsense", "color:rgb(", "color:white;background:navy", "opacity:0.5"]
)
def test_other_text_is_not(css):
    assert not style_of(css) & HIDDEN
