"""What must hold of a game's roles and sides: each has a side, and together they fit the setup."""

from collections import Counter
from difflib import get_close_matches

from assistant.gamefile.problems import Problem, suggestion
from assistant.gamefile.setups import check_deals, check_own_roles, check_side
from assistant.model.roles import USUAL_SIDES, Side
from assistant.model.schema import events
from assistant.model.schema.gamefile import GameFile, Player
from assistant.model.text import listed
from assistant.reading.roles.book import RoleBook
from assistant.reading.roles.reader import read_role, side_called
from assistant.rules.modes import mode_of


def with_checked_roles(file: GameFile) -> GameFile:
    """The file with the setup's own roles, and the winning side, under their proper names."""
    check_own_roles(file.roles)
    book = RoleBook.of(file)
    if file.deals and mode_of(file.setup).checks_roles:
        file = _fitted(file, book)
    for index, player in enumerate(file.players):
        if player.side and (fault := _fault_of_side(file, book, player, side_called(player.side))):
            raise Problem(["players", index, "side"], fault)
        if player.role and mode_of(file.setup).checks_roles:
            check_side(book, player.role, player.side, ["players", index, "role"])
    ruled = (_with_proper_winner(file, book, index, event) for index, event in enumerate(file.events))
    return file.model_copy(update={"events": tuple(ruled)})


def _fitted(file: GameFile, book: RoleBook) -> GameFile:
    size = len(file.deals[0].roles)
    check_deals(file.deals, book, size)
    if len(file.players) != size:
        words = f"This setup takes {size} players, and the game has {len(file.players)}."
        raise Problem(["players", 0], f"{words} Add or remove players, or choose the standard setup.")
    known = {book.essence(text): text for deal in file.deals for text in deal.roles}
    players, held = list(file.players), Counter[str]()
    for index, player in enumerate(players):
        if player.role:
            proper = known.get(book.essence(player.role)) or known.get(book.essence(player.role, player.side))
            if proper is None:
                words = f'This setup has no role "{player.role}". {suggestion(player.role, known.values())}'
                raise Problem(["players", index, "role"], words)
            if own := book.own(player.role) or book.own(proper):
                players[index] = player.model_copy(update={"role": own.name})
            held[proper] += 1
    if book.deal_with([(text, None) for text in held.elements()], file.deals) is None:
        deals = [Counter(known[book.essence(text)] for text in deal.roles) for deal in file.deals]
        nearest = min(deals, key=lambda deal: (held - deal).total())
        extra = book.essence(next(iter(held - nearest)))
        index = max(i for i, player in enumerate(players) if extra in _essences(book, player))
        has, needs = (listed(f"{n} {name}" for name, n in roles.items()) for roles in (held, nearest))
        words = f"These roles do not fit the setup: {has}. Change them to fit, for example to {needs}."
        raise Problem(["players", index, "role"], words)
    return file.model_copy(update={"players": tuple(players)})


def _essences(book: RoleBook, player: Player) -> list[object]:
    return [book.essence(player.role, side) for side in (None, player.side)] if player.role else []


def _fault_of_side(file: GameFile, book: RoleBook, player: Player, side: Side) -> str:
    """A game may have sides of its own, but a slip must not pass for one: it would part a player from their group."""
    if file.deals and mode_of(file.setup).checks_roles:
        named = book.meaning(player.role or "").side
        fits = side == named if named else side in _sides_dealt(file, book)
        return "" if fits else "In this setup the role decides the side. Remove `side`."
    if read_role(side).traitor:
        return 'A Traitor has the side of their group, such as "mafia". Put the word Traitor in the role.'
    if side.is_usual:
        return ""
    near = read_role(side).side or next(iter(get_close_matches(side, USUAL_SIDES, cutoff=0.75)), None)
    return f'There is no side "{side}". Did you mean "{near}"?' if near else ""


def _sides_dealt(file: GameFile, book: RoleBook) -> set[Side | None]:
    return {book.meaning(text).side for deal in file.deals for text in deal.roles}


def _with_proper_winner(file: GameFile, book: RoleBook, index: int, event: events.Event) -> events.Event:
    if not isinstance(event, events.Win) or event.side is None:
        return event
    side = side_called(event.side)
    own = [book.meaning(player.role or "", player.side).side for player in file.players]
    sides = dict.fromkeys((*USUAL_SIDES, *filter(None, own)))
    if side not in sides and not side.is_group:
        raise Problem(["events", index, "side"], f'There is no side "{event.side}". {suggestion(side, sides)}')
    return event.model_copy(update={"side": str(side)})
