"""Events: what the moderator knows and the thread does not say. `docs/game-file.md` describes each."""

from typing import Annotated, ClassVar, Literal

from pydantic import AwareDatetime, Field

from assistant.model.fields import AnyLocation, AnySide, DayNumber, Name, PostNumber, Table, one_of

ActionKind = Annotated[Literal["kill", "role"], one_of(["kill", "role"])]


class Event(Table):
    type: ClassVar[str]
    automatic: bool = False
    """Written by the assistant so that a posted outcome stands. `undo` passes over it."""
    same_ruling: bool = False
    """Written together with the event before it, and undone with it."""


class PostEvent(Event):
    """An event that applies just before a post is read."""

    post: PostNumber
    post_id: str | None = None
    after_id: str | None = None
    """For a post that did not exist yet: the id of the one before, so that a deletion cannot shift the event."""


class Day(PostEvent):
    type = "day"
    number: DayNumber


class Night(PostEvent):
    type = "night"
    day: DayNumber | None = None


class Eliminate(PostEvent):
    type = "eliminate"
    player: Name
    day: DayNumber | None = None


class Kill(PostEvent):
    type = "kill"
    player: Name


class Replace(PostEvent):
    type = "replace"
    player: Name
    by: Name


class Reset(PostEvent):
    type = "reset"


class Ignore(PostEvent):
    type = "ignore"


class Vote(PostEvent):
    type = "vote"
    player: Name
    target: str


class Alias(PostEvent):
    type = "alias"
    player: Name
    name: Name


class Accept(PostEvent):
    type = "accept"
    version: int = Field(default=0, ge=0)
    """The last version of the post that the moderator has seen; a later edit is flagged anew."""


class Edit(PostEvent):
    type = "edit"
    version: int = Field(ge=0)


class Deadline(PostEvent):
    type = "deadline"
    at: AwareDatetime | None = None
    day: DayNumber | None = None
    """Set ahead, for a day that has not started."""
    minutes_left: int | None = Field(default=None, ge=0, le=10**7)
    """On a pause: what remained, for resuming."""


class Note(PostEvent):
    type = "note"
    text: str = ""


class Posted(PostEvent):
    type = "posted"
    draft: str | None = None
    """The one draft that was told, in the words of its last line. Left out: all so far."""


class Win(PostEvent):
    type = "win"
    side: AnySide | None = None


class Signup(PostEvent):
    type = "signup"
    player: Name
    location: AnyLocation


class Award(PostEvent):
    type = "award"
    location: AnyLocation
    side: AnySide


class Prod(PostEvent):
    type = "prod"
    player: Name
    at: AwareDatetime | None = None


class Away(PostEvent):
    type = "away"
    player: Name
    until: AwareDatetime | None = None


class Answered(PostEvent):
    type = "answered"


class Swap(Event):
    type = "swap"
    players: tuple[Name, Name]


class Confirm(Event):
    type = "confirm"
    player: Name


class NightEvent(Event):
    """A word about one player's role, or about the mafia's kill, on one night. The last one stands."""

    night: DayNumber
    player: Name
    action: ActionKind


class Action(NightEvent):
    type = "action"
    target: Name | None = None


class Pass(NightEvent):
    type = "pass"


class Withdraw(NightEvent):
    type = "withdraw"


class Ready(Event):
    type = "ready"
    player: Name


class Sent(Event):
    type = "sent"
    message: str


EVENT_TYPES: dict[str, type[Event]] = {
    kind.type: kind
    for kind in (
        *(Day, Night, Eliminate, Kill, Replace, Reset, Win, Deadline, Note, Posted),
        *(Ignore, Vote, Alias, Accept, Edit),
        *(Signup, Award, Swap, Confirm),
        *(Action, Pass, Withdraw),
        *(Prod, Away, Answered, Ready, Sent),
    )
}
