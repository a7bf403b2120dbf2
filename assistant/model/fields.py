"""The kinds of value that a game file holds, each forgiving about how it was typed."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from assistant.model.seat import LOCATIONS, Location, Side

MAX_NAME = 100
_UNITS = {"w": 10080, "d": 1440, "h": 60, "m": 1}
_PART = re.compile(
    r"(\d{1,5}(?:\.\d{1,3})?|an?\b) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?)(?![a-z])"
)


class Table(BaseModel):
    """A TOML table, in which an unknown key is most likely a typo."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, coerce_numbers_to_str=True)


def loose(word: str) -> str:
    """A keyword with case, spacing and hyphens set aside."""
    return re.sub(r"[\s_\-–]+", "", word).casefold()


def one_of(choices: Iterable[str]) -> BeforeValidator:
    """Accept these keywords however they are capitalised or spaced."""
    proper = {loose(choice): choice for choice in choices}
    return BeforeValidator(lambda typed: proper.get(loose(typed), typed) if isinstance(typed, str) else typed)


def parse_length(typed: str) -> timedelta | None:
    """A length of time such as "7 days", "48h" or "1 day and 12 hours"."""
    text = " ".join(typed.lower().split())
    parts = _PART.findall(text)
    if not parts or _PART.sub("", text).replace("and", "").strip(" ,"):
        return None
    return timedelta(
        minutes=sum((1 if amount[0] == "a" else float(amount)) * _UNITS[unit[0]] for amount, unit in parts)
    )


def _length(typed: object) -> timedelta:
    length = typed if isinstance(typed, timedelta) else parse_length(typed) if isinstance(typed, str) else None
    if not length or length > timedelta(days=366):
        raise ValueError('it must be a length of time up to a year, in quotes, such as "7 days" or "48 hours"')
    return length


def _name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(name) <= MAX_NAME:
        raise ValueError(f"a name must have 1 to {MAX_NAME} characters")
    return name


Name = Annotated[str, AfterValidator(_name)]
Names = Annotated[tuple[Name, ...], BeforeValidator(lambda typed: [typed] if isinstance(typed, str) else typed)]
Length = Annotated[timedelta, BeforeValidator(_length)]
PostNumber = Annotated[int, Field(ge=0)]
DayNumber = Annotated[int, Field(ge=1, le=999)]
AnyLocation = Annotated[Location, one_of(LOCATIONS)]
AnySide = Annotated[Side, one_of(["town", "mafia"])]
