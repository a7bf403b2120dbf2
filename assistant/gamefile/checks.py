"""What must hold across a game file's tables: one holder for each name, roles that fit, events about known players."""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from assistant.gamefile.problems import Problem, Where, suggestion
from assistant.model.fields import loose
from assistant.model.gamefile import GameFile
from assistant.model.text import listed, same_key
from assistant.reading.sides import USUAL_SIDES, is_group, is_traitor, side_called, side_in
from assistant.rules.modes import SETUPS
from assistant.rules.roles import role_called
from assistant.rules.roster import Roster


def setup_called(typed: str) -> str:
    setup = loose(typed).removesuffix("ofthefortress")
    if setup not in SETUPS:
        raise Problem(["setup"], f'There is no setup "{typed}". {suggestion(typed, SETUPS)}')
    return setup


def checked(file: GameFile) -> GameFile:
    """The file with its setup and roles under their proper names."""
    file = _with_proper_roles(file.model_copy(update={"setup": setup_called(file.setup)}))
    _check_sides(file)
    _check_names(file)
    _check_events(file)
    return file


def _with_proper_roles(file: GameFile) -> GameFile:
    deals = [Counter(role.name for role in deal) for deal in SETUPS[file.setup].deals]
    if not deals:
        return file
    if len(file.players) != deals[0].total():
        words = f"This setup takes {deals[0].total()} players, and the file has {len(file.players)}."
        raise Problem(["players", 0], f'{words} Add or remove players, or use setup = "standard".')
    known = list(dict.fromkeys(name for deal in deals for name in deal))
    players = list(file.players)
    for index, player in enumerate(players):
        if player.role:
            role = role_called(player.role)
            if role is None or role.name not in known:
                words = f'This setup has no role "{player.role}". {suggestion(player.role, known)}'
                raise Problem(["players", index, "role"], words)
            players[index] = player.model_copy(update={"role": role.name})
    held = Counter(player.role for player in players if player.role)
    if not any(held <= deal for deal in deals):
        nearest = min(deals, key=lambda deal: (held - deal).total())
        extra = next(iter(held - nearest))
        index = max(i for i, player in enumerate(players) if player.role == extra)
        has, needs = (listed(f"{n} {name}" for name, n in roles.items()) for roles in (held, nearest))
        words = f"These roles do not fit the setup: {has}. Change them to fit, for example to {needs}."
        raise Problem(["players", index, "role"], words)
    return file.model_copy(update={"players": tuple(players)})


def _check_sides(file: GameFile) -> None:
    for index, player in enumerate(file.players):
        if player.side and (fault := _fault_of_side(side_called(player.side), player.role, file.setup)):
            raise Problem(["players", index, "side"], fault)


def _fault_of_side(side: str, role: str | None, setup: str) -> str:
    """A game may have sides of its own, but a slip must not pass for one: it would part a player from their group."""
    if SETUPS[setup].deals:
        dealt = role_called(role or "")
        fits = side == dealt.side if dealt else side in ("town", "mafia")
        return "" if fits else "In this setup the role decides the side. Remove `side`."
    if is_traitor(side):
        return 'A Traitor has the side of their group, such as "mafia". Put the word Traitor in the role.'
    if side in USUAL_SIDES or is_group(side):
        return ""
    near = side_in(side) or next(iter(get_close_matches(side, USUAL_SIDES, cutoff=0.75)), None)
    return f'There is no side "{side}". Did you mean "{near}"?' if near else ""


def _check_names(file: GameFile) -> None:
    for problem, happens in _clashes(file):
        if not happens:
            raise problem


def cautions(file: GameFile) -> list[str]:
    """Clashes of names that real games have, and that the moderator should know of."""
    return [str(problem) for problem, _ in _clashes(file)]


def _clashes(file: GameFile) -> Iterator[tuple[Problem, bool]]:
    """Each with whether it can be meant: one person may play two seats in turn, or take over as moderator."""
    moderators = {same_key(name) for name in file.moderators}
    owners: dict[str, int] = {}
    for key in ("name", "accounts", "aliases"):
        for index, player in enumerate(file.players):
            where: Where = ["players", index, key]
            for name in [player.name] if key == "name" else getattr(player, key):
                owner = owners.setdefault(same_key(name), index)
                if owner != index:
                    first = file.players[owner]
                    words = f'"{name}" stands for player {index + 1} and for player {owner + 1}, who gets its posts.'
                    told_apart = key != "aliases" and bool(player.accounts or first.accounts)
                    yield Problem(where, f"{words} Remove one of the two."), told_apart
                if key != "aliases" and same_key(name) in moderators:
                    words = f'"{name}" is a player and also a moderator, whose posts hold no votes.'
                    yield Problem(where, f"{words} Remove one of the two."), len(moderators) > 1


def _check_events(file: GameFile) -> None:
    roster = Roster(file)
    for index, event in enumerate(file.events):
        for key, name in event.players_named():
            if roster.named(name) is None:
                cure = suggestion(name, [seat.name for seat in roster.seats])
                raise Problem(["events", index, key], f'No player is called "{name}". {cure}')
