"""The ways of playing days, and the setups that use each."""

from typing import NamedTuple

from assistant.rules.mode import Mode
from assistant.rules.modes.guardians import Guardians
from assistant.rules.modes.ordinary import Ordinary
from assistant.rules.modes.wheel import Wheel
from assistant.rules.roles import GOON, TOWNIE, WHEEL_DEALS, Role


class Setup(NamedTuple):
    mode: Mode
    deals: tuple[tuple[Role, ...], ...] = ()
    """The sets of roles that a game can have, one for each roll. Empty: any."""
    daytalk: bool = False


SETUPS = {
    "standard": Setup(Ordinary()),
    "guardians": Setup(Guardians(), ((*[TOWNIE] * 6, *[GOON] * 3),), daytalk=True),
    "wheel": Setup(Wheel(), WHEEL_DEALS),
}
