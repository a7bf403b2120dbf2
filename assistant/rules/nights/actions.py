"""What goes into a night: the players' actions, and the moderator's word on what the rules cannot work out."""

from dataclasses import dataclass
from typing import NamedTuple

from assistant.model.parts import SIDE_KILL
from assistant.model.results import Decision
from assistant.model.roles import Ability, Effect, Modifier
from assistant.model.seat import Seat


@dataclass(frozen=True, eq=False)
class Attempt:
    actor: Seat
    ability: Ability
    targets: tuple[Seat, ...] = ()
    """As the player chose them."""
    message: str = ""
    """A Messenger's."""

    def does(self, effect: Effect) -> bool:
        """Whether it has this effect, or any of these."""
        return bool(self.ability.effect & effect)

    def is_(self, modifier: Modifier) -> bool:
        return modifier in self.ability.limits

    @property
    def is_side_kill(self) -> bool:
        return self.ability.part is SIDE_KILL

    def befalls(self, decision: Decision) -> Seat:
        """Whom the moderator most likely means, in saying that it did this."""
        is_own = decision in (Decision.RESULT, Decision.USUAL, Decision.NOTHING)
        return self.targets[0] if self.targets and not is_own else self.actor

    def touches(self, other: "Attempt") -> bool:
        """Whether it can block, move, stop or see that action."""
        return other is not self and not (self.is_(Modifier.PERSONAL) and other.is_side_kill)


def is_same(one: Attempt | None, other: Attempt | None) -> bool:
    """By what each does, since an action equals only itself. None is a pass."""
    return (one and vars(one)) == (other and vars(other))


class Verdict(NamedTuple):
    """The moderator's word. It sets off nothing, and stands unless the by-hand action that it is about is blocked."""

    decision: Decision
    seat: Seat
    """Whom it befalls."""
    by: Seat | None = None
    """The player whose by-hand action it settles. None for an overruling."""
    text: str = ""
