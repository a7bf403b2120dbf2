"""The votes, unvotes and signups in a post."""

import re

from assistant.model.commands import Command
from assistant.reading.markup import TooLarge, styled_lines, text_of
from assistant.reading.tags import BOLD, VOTE_TAG


def read_commands(html: str, *, signups: bool = False) -> tuple[Command, ...]:
    """A post's commands, in its order."""
    if not signups and "vote" not in html.lower() and "[v]" not in html:
        return ()
    try:
        lines = styled_lines(html)
    except TooLarge:
        return (Command("vote", "", "", "too-large"),)
    found = []
    for line in lines:
        text = text_of([run for run in line if run[1] & (BOLD | VOTE_TAG)])
        if signups and (place := re.search(r"(?i)(?:^|guard:? |up: |vote: |/in )(?:the )?(gate|wall|keep)$", text)):
            found.append(Command("signup", place[1].title(), text))
            continue
        if re.match("(?i)unvote", text):
            found.append(Command("unvote", "", text))
        if vote := re.search(r"(?i)(?:^|unvote\W*)vote\b[: ]*(?!count)(\w.*)", text):
            found.append(Command("vote", vote[1], text))
        elif vote := re.fullmatch(r"(?i)(##vote|vote:) (.*)", text_of(line)):
            found.append(Command("vote", vote[2], vote[0], None if "#" in vote[1] else "plain"))
    return tuple(found)
