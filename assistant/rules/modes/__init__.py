"""The ways of playing days, and which of them a setup has."""

from assistant.rules.mode import Mode
from assistant.rules.modes.ordinary import Ordinary


def mode_of(setup: str) -> Mode:
    """Each is imported when it is needed, so that a count of a standard game does not wait for the nights' rules."""
    if setup == "standard":
        return Ordinary()
    if setup == "guardians":
        from assistant.rules.modes.guardians import Guardians

        return Guardians()
    from assistant.rules.modes.hosted import Hosted

    return Hosted()
