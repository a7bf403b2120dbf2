"""An edit of the first post leaves no trace on the last page, so it is looked for while one is expected."""

from contextlib import suppress
from datetime import datetime, timedelta

from assistant.game.drafts.first_post import outdated
from assistant.game.game import Game
from assistant.game.loading.changes import is_live
from assistant.game.loading.stored import NothingStored, links_of, stored_head
from assistant.model.errors import StorageError
from assistant.model.numbering import thread_of
from assistant.store.database import Store
from assistant.store.threads import Head

LOOKED_FOR = timedelta(minutes=30)
_MARK = "expected edit"


def expect_edit(game: Game) -> None:
    """The moderator has the new opening post, and is about to paste it over the old."""
    stale = outdated(game) if is_live(game.file) else None
    if stale and stale.post:
        store, thread = Store(game.path), thread_of(stale.post.number)
        earlier = (post for post in game.thread.posts if post.number < stale.post.number and not post.deleted)
        position = sum(thread_of(post.number) == thread for post in earlier)
        with suppress(StorageError, NothingStored):  # The sweep comes round to that page in the end.
            key = stored_head(store, links_of(game.file)[game.file.thread_numbers.index(thread)]).key
            until = game.clock.now() + LOOKED_FOR
            store.set_mark(f"{_MARK} {key}", {"position": position, "until": until.isoformat()})


def expected_at(store: Store, head: Head, now: datetime) -> int | None:
    """The position of the post to read again, if it is in this thread."""
    mark = store.mark(f"{_MARK} {head.key}")
    is_fresh = mark and timedelta() < datetime.fromisoformat(mark["until"]) - now <= LOOKED_FOR
    return int(mark["position"]) if is_fresh else None
