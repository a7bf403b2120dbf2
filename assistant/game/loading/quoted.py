"""The posts whose words the players' tally quotes. They are read again often, so that removed words soon leave it."""

from contextlib import suppress

from assistant.game.game import Game
from assistant.model.errors import StorageError
from assistant.public.unread_votes import unread_votes
from assistant.store.database import Store

_MARK = "quoted posts"


def note_quoted(game: Game) -> None:
    """Keep their ids in the store, for the polls that find nothing new and so do not open the game."""
    store, ids = Store(game.path), _quoted_ids(game)
    with suppress(StorageError):  # Whatever needs the store reports that.
        if quoted_ids(store) != ids:
            store.set_mark(_MARK, ids)


def quoted_ids(store: Store) -> list[str]:
    return list(store.mark(_MARK) or [])


def _quoted_ids(game: Game) -> list[str]:
    """While a dawn has not been posted, the tally still shows the day before it."""
    state = game.state
    if state.over or not state.day_starts:
        return []
    dawn = next((dawn for dawn in reversed(state.day_starts) if dawn.told), state.day_starts[0])
    guesses = [guess for ballot in state.ballots for guess in state.guesses(ballot)]
    flags = [*state.flags, *state.accepted_flags, *guesses]
    posts = [flag.place.post for flag in flags if flag.text and flag.kind != "edit" and flag.day >= dawn.day]
    posts += [vote.post for vote in unread_votes(state, dawn.place.number)]
    return sorted({post.id for post in posts if post and not post.deleted})
