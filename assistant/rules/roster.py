"""Who is who: accounts and the names in events, to seats."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from assistant.model.parts import SIDE_KILL
from assistant.model.roles import TOWN, Ability, Role
from assistant.model.schema.events import Replace
from assistant.model.schema.gamefile import GameFile, Player
from assistant.model.seat import Seat
from assistant.model.text import same_key
from assistant.reading.roles.book import RoleBook


def _role_of(player: Player, book: RoleBook) -> Role:
    """Someone whose role is not in the file has no part, but the moderator may say that they performed a kill."""
    role = book.role(player.role or "", player.side)
    return role if player.role or role.side == TOWN else replace(role, kill=Ability(SIDE_KILL))


class Roster:
    def __init__(self, file: GameFile) -> None:
        self.book = RoleBook.of(file)
        self.roles: dict[Seat, Role] = {}
        for player in file.players:
            role = _role_of(player, self.book)
            seat = Seat(player.name, player.role, player.votes, list(player.aliases), list(player.accounts))
            seat.side, self.roles[seat] = role.side, role
        self.seats = list(self.roles)
        self.players = dict(zip(self.seats, file.players, strict=True))
        """Each seat's table in the game file."""
        self._as_told: dict[Seat, Role] = {}
        self._is_order_public = file.rules.player_order == "as listed"
        self._moderators = {same_key(name) for name in file.moderators}
        self._holders: dict[str, Seat] = {}
        for name, seat in [(s.name, s) for s in self.seats] + [(name, s) for s in self.seats for name in s.accounts]:
            self._holders.setdefault(same_key(name), seat)
        self._ever = {same_key(alias): seat for seat in self.seats for alias in seat.aliases} | self._holders
        replacements = [event for event in file.events if isinstance(event, Replace)]
        # Each thread numbers its own posts, so the file's order gets a turn too.
        for event in (*sorted(replacements, key=lambda event: (event.thread, event.post)), *replacements):
            if taken := self._ever.get(same_key(event.player)):
                self._ever.setdefault(same_key(event.by), taken)

    def in_public_order(self, seats: Iterable[Seat]) -> list[Seat]:
        """As players may see them listed. The game file's order may follow the roles, and so give them away."""
        if self._is_order_public:
            return sorted(seats, key=self.seats.index)
        return sorted(seats, key=lambda seat: same_key(seat.name))

    def as_told(self, seat: Seat) -> Role:
        """The seat's role as its holder knows it."""
        player = self.players[seat]
        if seat not in self._as_told:
            self._as_told[seat] = self.book.as_told(player) if player.role else self.roles[seat]
        return self._as_told[seat]

    def is_moderator(self, account: str) -> bool:
        return same_key(account) in self._moderators

    def held_by(self, account: str) -> Seat | None:
        """The seat that this account posts for now."""
        return self._holders.get(same_key(account))

    def named(self, name: str) -> Seat | None:
        """The seat that an event means: by any holder, past or future, or an alias."""
        return self.held_by(name) or self._ever.get(same_key(name))

    def __getitem__(self, name: str) -> Seat:
        """Like `named`, for the names in a game file that has been checked."""
        return self.held_by(name) or self._ever[same_key(name)]

    def among(self, name: str, living: Collection[Seat]) -> Seat:
        """Like `self[name]`, but of two seats that share the name, the one that lives."""
        seat = self[name]
        return seat if seat in living else next((each for each in living if each.name == seat.name), seat)

    def add_account(self, seat: Seat, account: str) -> None:
        seat.accounts.append(account)
        self._holders[same_key(account)] = seat

    def replace(self, seat: Seat, by: str) -> None:
        if self.held_by(seat.name) is seat:
            del self._holders[same_key(seat.name)]
        seat.former.append(seat.name)
        seat.name = by
        self._holders[same_key(by)] = seat
