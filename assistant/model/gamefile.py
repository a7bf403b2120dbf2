"""What a game file holds. `docs/game-file.md` describes each key."""

from functools import cache
from typing import TYPE_CHECKING, Annotated, Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, Field

from assistant.model.events import Event
from assistant.model.fields import AnyLength, Name, Names, PostNumber, Table, loose, one_of
from assistant.model.forums import FORUMS
from assistant.model.length import Length

FORMAT = 1
MAX_PLAYERS = 200
MAX_EVENTS = 20_000

DIALECTS = (*FORUMS, "plain")
if TYPE_CHECKING:
    Dialect = str
else:
    Dialect = Literal[DIALECTS]

Topic = Literal["majority", "full", "day-end", "deadline", "prod", "question", "failure", "e-1", "flag"]
TOPICS: tuple[Topic, ...] = get_args(Topic)
USUAL_TOPICS: tuple[Topic, ...] = tuple(topic for topic in TOPICS if topic not in ("e-1", "flag"))

Colour = Annotated[str, Field(pattern=r"^(#[0-9a-fA-F]{6}|[a-zA-Z]{3,20})$")]


@cache
def zone_name(typed: str) -> str:
    """The proper name of a time zone typed in any case."""
    proper = {loose(name): name for name in available_timezones()}.get(loose(typed))
    if proper is None:
        raise ValueError('it must be a time zone such as "Europe/Berlin", "America/New_York" or "UTC"')
    return proper


class Rules(Table):
    """The rulings that a game may change."""

    no_elimination_at_half: bool = False
    hammer: bool = True
    hammer_can_be_taken_back: bool = True
    count_plain_votes: bool = False
    count_late_votes: bool = False
    at_deadline: Annotated[Literal["no elimination", "plurality"], one_of(["no elimination", "plurality"])] = (
        "no elimination"
    )
    day_length: AnyLength | None = None
    night_length: AnyLength | None = None
    prod_after: AnyLength = Length(minutes=48 * 60)
    daytalk: bool | None = None
    """Left out: as the setup recommends."""
    role_and_kill: bool = True
    roleblocker_beats_jailkeeper: bool = True
    protection_stops_other_deaths: bool = False
    immunity_blinds_watcher: bool = True
    immunity_hides_motion_at_victim: bool = False


class Player(Table):
    name: Name
    role: Name | None = None
    side: Name | None = None
    aliases: Names = ()
    accounts: Names = ()
    votes: int = Field(default=1, ge=0, le=MAX_PLAYERS)


class Colours(Table):
    heading: Colour = "#1f5fa8"
    town: Colour = "#2e7d32"
    mafia: Colour = "#c62828"
    warning: Colour = "#b45309"


class Alert(Table):
    """One destination of alerts. Its address is a secret: it usually holds a token."""

    url: str = Field(repr=False)
    on: tuple[Annotated[Topic, one_of(TOPICS)], ...] = USUAL_TOPICS


class GameFile(Table):
    format: int = FORMAT
    title: str = "Mafia"
    setup: str
    thread: str | None = None
    moderators: Names = Field(min_length=1)
    dialect: Annotated[Dialect, one_of(DIALECTS)] | None = None
    start: PostNumber = 0
    timezone: Annotated[str, AfterValidator(zone_name)] | None = None
    """The zone of the forum's clock, for forums that show none, and of deadlines typed without one."""
    login: str | None = None
    """The account to log in as. Its password is never in the file."""
    cookies: str | None = None
    """The path of a cookie file, for members-only boards that we cannot log in to."""
    templates: str | None = None
    """The path of a folder whose templates override ours."""
    store: str | None = None
    """Where the store of a live thread last was, so that it can be found if the game file is moved without it."""
    store_id: str | None = None
    mafia_thread: str | None = None
    replacements: Names = ()
    rules: Rules = Field(default_factory=Rules)
    colours: Colours = Field(default_factory=Colours)
    alerts: tuple[Alert, ...] = ()
    players: tuple[Player, ...] = Field(min_length=2, max_length=MAX_PLAYERS)
    events: tuple[Event, ...] = Field(default=(), max_length=MAX_EVENTS)

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None
