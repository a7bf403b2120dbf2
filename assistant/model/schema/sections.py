"""The sections of the opening post: the table `[sections]`, in which a moderator adds, replaces or drops one."""

from typing import Annotated

from pydantic import AfterValidator

from assistant.model.schema.fields import Name, loose

MAX_OWN_TEXT = 20_000
"""Characters of a draft's flavour, or of a section of the opening post."""
MAX_SECTIONS = 30
OURS = {
    "intro": "Introduction",
    "players": "Players",
    "replacements": "Replacements and prods",
    "days": "The days",
    "setup": "The setup",
    "voting": "How to vote",
}
"""Each with its title, in the post's order. A section of any other name is the moderator's own, and follows them."""
_BY_WORDS = {loose(words): key for key, title in OURS.items() for words in (key, title)}


def key_of(typed: str) -> str:
    """One of ours may be named by its key or by its title."""
    return _BY_WORDS.get(loose(typed), " ".join(typed.split()))


def _checked(typed: dict[str, str]) -> dict[str, str]:
    sections = {key_of(name): text.strip() for name, text in typed.items()}
    if len({loose(name) for name in sections}) < len(typed):
        raise ValueError("two sections have the same name; keep one")
    if len(sections) > MAX_SECTIONS:
        raise ValueError(f"there may be {MAX_SECTIONS} sections; join some")
    for name, text in sections.items():
        if len(text) > MAX_OWN_TEXT:
            raise ValueError(f'"{name}" may have {MAX_OWN_TEXT:,} characters; split it in two')
        if not text and name not in OURS:
            raise ValueError(f'"{name}" has no text, and only these can be dropped: {", ".join(OURS)}')
    return sections


Sections = Annotated[dict[Name, str], AfterValidator(_checked)]
"""The moderator's text by the section's name. An empty one drops a section of ours."""
