"""What a setup defines, in a setup file or in a game that was dealt from one. `docs/setups.md` describes each key."""

from typing import Annotated

from pydantic import AfterValidator, Field

from assistant.model.schema.fields import Name, Names, Table

MAX_ROLE = 300
MAX_DEALS = 500
MAX_OWN_ROLES = 500


def _role_text(typed: str) -> str:
    text = " ".join(typed.split())
    if not 0 < len(text) <= MAX_ROLE:
        raise ValueError(f"a role must have 1 to {MAX_ROLE} characters")
    return text


RoleText = Annotated[str, AfterValidator(_role_text)]


class OwnRole(Table):
    """A role under a name of the setup's own."""

    name: Name
    means: RoleText
    """In the usual words, such as "Town 1-Shot Vigilante"."""
    side: Name | None = None
    also: Names = ()
    """Other names that a list of players may use for it."""
    flavour: str = ""


class Deal(Table):
    roles: tuple[RoleText, ...]
    weight: int = Field(default=1, ge=1, le=1000)
    """How likely it is, beside the others."""
