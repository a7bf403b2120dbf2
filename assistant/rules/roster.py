"""Who is who: accounts and the names in events, to seats."""

from assistant.model.events import Replace
from assistant.model.gamefile import GameFile, Player
from assistant.model.seat import Seat
from assistant.model.text import same_key
from assistant.reading.sides import side_called, side_in
from assistant.rules.roles import ROLES


def side_of(player: Player, setup: str) -> str | None:
    """Only on the wheel does a role bring a side that its name does not say."""
    if player.side:
        return side_called(player.side)
    if setup == "wheel" and player.role in ROLES:
        return ROLES[player.role].side
    return side_in(player.role or "")


class Roster:
    def __init__(self, file: GameFile) -> None:
        self.seats = [
            Seat(p.name, p.role, p.votes, list(p.aliases), list(p.accounts), side=side_of(p, file.setup))
            for p in file.players
        ]
        self._moderators = {same_key(name) for name in file.moderators}
        self._holders: dict[str, Seat] = {}
        for name, seat in [(s.name, s) for s in self.seats] + [(name, s) for s in self.seats for name in s.accounts]:
            self._holders.setdefault(same_key(name), seat)
        self._ever = {same_key(alias): seat for seat in self.seats for alias in seat.aliases} | self._holders
        replacements = [event for event in file.events if isinstance(event, Replace)]
        for event in sorted(replacements, key=lambda event: event.post):
            if taken := self._ever.get(same_key(event.player)):
                self._ever.setdefault(same_key(event.by), taken)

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

    def replace(self, seat: Seat, by: str) -> None:
        if self.held_by(seat.name) is seat:
            del self._holders[same_key(seat.name)]
        seat.former.append(seat.name)
        seat.name = by
        self._holders[same_key(by)] = seat
