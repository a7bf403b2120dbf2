"""Which readings of the thread the players' tally may show. No I/O and no clock.

The thread is also read for every command and after every ruling. If the tally followed those readings, its changes
would tell when each night action comes in. So it keeps a beat of its own, which rests only on the public phase.
"""

from assistant.watch.review import Review


class Beat:
    def __init__(self) -> None:
        self._turns_left = 0
        self._is_night = False
        self._last_pasted: int | None = None
        """Both as the tally last showed them."""

    @property
    def is_due(self) -> bool:
        return self._turns_left <= 0

    def count_turn(self) -> None:
        self._turns_left -= 1

    def may_show(self, review: Review, *, on_schedule: bool) -> bool:
        """At night, a reading off the beat shows only if the moderator asked for it and it has found their post."""
        if self.is_due or not self._is_night:
            return True
        has_news = not review.is_public_night or review.last_pasted != self._last_pasted
        return has_news and not on_schedule

    def note_shown(self, review: Review, fewest_turns: int) -> None:
        self._turns_left = max(review.public_turns, fewest_turns)
        self._is_night, self._last_pasted = review.is_public_night, review.last_pasted
