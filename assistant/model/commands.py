"""What a player's post asks for, before any name is looked up."""

from typing import Literal, NamedTuple

from assistant.model.seat import Seat

Doubt = Literal[
    "plain",
    "other-style",
    "broken-quote",
    "hidden",
    "unclear-vote",
    "second-name",
    "two-locations",
    "unclear-signup",
    "too-large",
]
Style = Literal["prefix", "mention", "bracket", "colour", "emphasis", "plain", "prose"]
"""`/vote A`; `@bot vote A`; `[v]A[/v]` shown as typed; coloured; bold, italic or the like; `Vote: A`; `I vote A`."""


class Command(NamedTuple):
    kind: Literal["vote", "unvote", "signup"]
    name: str
    """A vote's target as typed, or a signup's location (`Gate`, `Wall`, `Keep`). May be empty."""
    text: str
    """The words that it was read from, to show to the moderator."""
    doubt: Doubt | None = None
    """Why it is to be flagged instead of counted."""
    firm: bool = True
    """False where the words may be mere talk: they count if they name a player, and are otherwise passed over."""
    quoted: bool = False
    """From a post that is all one quote, perhaps left open: passed over if somebody did post these words."""
    miswritten: bool = False
    """Its closing tag is mistyped. It counts, with a flag, since some moderators refuse such a vote."""
    style: Style | None = None
    """How it was written, where that is not a way that counts."""
    ways: tuple[str, ...] = ()
    """The vote styles in which it would count. Filled in only where the post is read with a style."""
    subject: str = ""
    """Who is said to vote, in "Wren votes Pike". It is talk unless that is the writer."""


class Match(NamedTuple):
    """Whom a typed name means: one seat (which may not be votable), several candidates, or nobody."""

    seat: Seat | None = None
    candidates: tuple[Seat, ...] = ()
    how: str = ""
    """The step that decided, in words that follow "by": "a part of the name"."""
    guess: bool = False
