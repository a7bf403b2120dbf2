"""A line of a post, cut where emphasis starts and stops."""

from collections.abc import Iterable
from typing import NamedTuple

from assistant.model.commands import Doubt
from assistant.reading.html.markup import Line, Run, text_of
from assistant.reading.html.tags import BOLD, BROKEN, HIDDEN, TAG_START, VOTE_TAG


class Phrase(NamedTuple):
    text: str
    emphasis: int
    """VOTE_TAG, BOLD or 0."""
    doubt: Doubt | None


def phrases_of(line: Iterable[Run]) -> list[Phrase]:
    """Bold runs with only spaces or punctuation between them make one phrase; each vote tag makes its own."""
    groups: list[tuple[int, Line]] = []
    tagged = 0  # The later lines of a vote tag are only bold.
    for run in line:
        emphasis = run[1] & tagged or (BOLD if run[1] & (BOLD | VOTE_TAG) else 0)
        if run[1] & TAG_START:
            tagged = VOTE_TAG
            groups.append((VOTE_TAG, []))
        elif groups and groups[-1][0] == emphasis:
            groups[-1][1].append(run)
        elif emphasis == BOLD and len(groups) > 1 and groups[-2][0] == BOLD and _is_gap(*groups[-1]):
            gap = groups.pop()[1]
            groups[-1][1].extend([*gap, run])
        else:
            groups.append((emphasis, [run]))
    return [Phrase(text, emphasis, _doubt(runs)) for emphasis, runs in groups if (text := text_of(runs))]


def _is_gap(emphasis: int, runs: Line) -> bool:
    return not emphasis and not any(text.strip(" \n\t\xa0:,;-") for text, _ in runs)


def _doubt(runs: Line) -> Doubt | None:
    styles = 0
    for text, style in runs:
        if style & (BROKEN | HIDDEN) and text.strip():
            styles |= style
    return "broken-quote" if styles & BROKEN else "hidden" if styles else None
