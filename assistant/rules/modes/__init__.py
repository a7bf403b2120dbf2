"""The ways of playing days, and which of them a setup has."""

from assistant.rules.mode import Mode
from assistant.rules.modes.guardians import Guardians
from assistant.rules.modes.hosted import Hosted
from assistant.rules.modes.ordinary import Ordinary

_OWN_MODES: dict[str, Mode] = {"standard": Ordinary(), "guardians": Guardians()}


def mode_of(setup: str) -> Mode:
    return _OWN_MODES.get(setup) or Hosted()
