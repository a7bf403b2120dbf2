"""One file for each setup, and the table of them."""

from assistant.rules.setups.guardians import Guardians
from assistant.rules.setups.standard import Standard
from assistant.rules.setups.wheel import Wheel

SETUPS: dict[str, type[Standard]] = {"standard": Standard, "guardians": Guardians, "wheel": Wheel}
