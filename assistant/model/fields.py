"""The kinds of value that a game file holds, each forgiving about how it was typed."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import timedelta
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator

from assistant.model.length import Length, parse_length
from assistant.model.seat import LOCATIONS, Location, TownOrMafia

MAX_NAME = 100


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


def _length(typed: object) -> timedelta:
    if isinstance(typed, timedelta):  # One that does not know its days is that many hours.
        typed = typed if isinstance(typed, Length) else Length(0, round(typed.total_seconds() / 60))
    length = parse_length(typed) if isinstance(typed, str) else typed
    if not isinstance(length, Length) or not timedelta() < length <= timedelta(days=366):
        raise ValueError('it must be a length of time up to a year, in quotes, such as "7 days" or "48 hours"')
    return length


def _name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not 0 < len(name) <= MAX_NAME:
        raise ValueError(f"a name must have 1 to {MAX_NAME} characters")
    return name


Name = Annotated[str, AfterValidator(_name)]
Names = Annotated[tuple[Name, ...], BeforeValidator(lambda typed: [typed] if isinstance(typed, str) else typed)]
AnyLength = Annotated[Length, PlainValidator(_length)]
PostNumber = Annotated[int, Field(ge=0)]
DayNumber = Annotated[int, Field(ge=1, le=999)]
AnyLocation = Annotated[Location, one_of(LOCATIONS)]
AnySide = Annotated[TownOrMafia, one_of(["town", "mafia"])]
