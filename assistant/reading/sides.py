"""A player's side, from the words of their role or from their `side` key. A side is a lower-case string."""

import re

USUAL_SIDES = ("town", "mafia", "werewolf", "serial killer")

# A letter or a digit tells two groups apart, unless it counts shots.
_WHICH = r"(?: [a-f1-9]\b(?! (?:shots?|x|uses?|times?)\b))?"
_SIDE = re.compile(
    r"\b(?P<denied>(?:anti|non|not) )?(?:"
    r"(?P<town>town(?:ie|e|y|sperson)?|citizen|villager?)"
    r"|(?P<killer>serial ?killer)"
    rf"|(?P<group>mafia|werewol(?:f|ves))(?P<which>{_WHICH})"
    r")\b"
)
_PADDING = ("the", "team", "side", "faction", "aligned")


def _words(typed: str) -> list[str]:
    return re.findall(r"[^\W_]+", typed.casefold())


def _side(found: re.Match[str]) -> str | None:
    if found["denied"]:
        return None
    if found["group"]:
        return found["group"].replace("wolves", "wolf") + found["which"]
    return "town" if found["town"] else "serial killer"


def side_in(role: str) -> str | None:
    """The side that a role names. None if it names none, or more than one: a side is never guessed."""
    named = {_side(found) for found in _SIDE.finditer(" ".join(_words(role)))}
    return named.pop() if len(named) == 1 else None


def side_called(typed: str) -> str:
    """A `side` key: a usual side under its proper name, or the game's own, such as "cult" or "red mafia"."""
    words = " ".join(word for word in _words(typed) if word not in _PADDING) or typed.casefold()
    found = _SIDE.fullmatch(words)
    return (found and _side(found)) or words


def is_group(side: str | None) -> bool:
    """Whether its members know each other."""
    return any(found["group"] and not found["denied"] for found in _SIDE.finditer(side or ""))


def is_traitor(role: str | None) -> bool:
    return "traitor" in _words(role or "")
