"""An edit of the first post leaves no trace on the last page, so it is looked for while one is expected."""

from contextlib import suppress
from datetime import datetime, timedelta

from assistant.game.drafts.first_post import outdated
from assistant.game.game import Game
from assistant.game.loading.changes import is_live
from assistant.model.errors import StorageError
from assistant.store.database import Store

LOOKED_FOR = timedelta(minutes=30)
_MARK = "expected edit"


def expect_edit(game: Game) -> None:
    """The moderator has the new opening post, and is about to paste it over the old."""
    stale = outdated(game) if is_live(game.file) else None
    if stale and stale.post:
        position = sum(post.number < stale.post.number and not post.deleted for post in game.thread.posts)
        with suppress(StorageError):  # The sweep comes round to that page in the end.
            until = game.clock.now() + LOOKED_FOR
            Store(game.path).set_mark(_MARK, {"position": position, "until": until.isoformat()})


def expected_at(store: Store, now: datetime) -> int | None:
    """The position of the post to read again."""
    mark = store.mark(_MARK)
    is_fresh = mark and timedelta() < datetime.fromisoformat(mark["until"]) - now <= LOOKED_FOR
    return int(mark["position"]) if is_fresh else None
