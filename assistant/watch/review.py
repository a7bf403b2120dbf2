"""All that follows from a game as it stands: its alerts, its lines for the terminal, and its drafts in files."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from assistant.game.drafts.agenda import due
from assistant.game.game import Game
from assistant.game.loading import rereading
from assistant.rules.day.support import HOLDING_POSTS
from assistant.store.database import Store
from assistant.watch import pace
from assistant.watch.announcing import announce, for_the_moderator, not_yet_said
from assistant.watch.drafts import withdraw_drafts, write_drafts
from assistant.watch.notices import outlook


class Review(NamedTuple):
    """The little that is remembered of a game between two polls."""

    turns: int = 1
    wake_at: datetime | None = None
    reread: rereading.Reread | None = None
    """What must be read again before the flip is drafted."""
    awaits_actions: bool = False


def alert(store: Store, game: Game, scope: str, read_from: tuple[int, ...] | None) -> tuple[Review, list[str]]:
    """Queue the new alerts. `read_from` is where this poll's reading of the forum began, if there was one."""
    notices, wake_at = outlook(game)
    wanted = rereading.reread_wanted(game)
    if wanted and rereading.reread_at(store, wanted):
        wanted = None
    elif wanted and read_from is not None and wanted.is_done_by(read_from):
        rereading.note_reread(store, wanted, game.clock.now())
        wanted = None
    lines = announce(store, game, scope, notices, stale=bool(game.thread.read_at) and read_from is None)
    return Review(pace.turns_for(game.state), wake_at, wanted, game.state.tonight is not None), lines


def draft(store: Store, game: Game, scope: str, *, reread_due: bool) -> list[str]:
    """Write the drafts, and return what is new to the moderator."""
    try:
        agenda = due(game)
        if reread_due:
            holding = [each for each in agenda.drafts if each.marker and each.marker.kind in HOLDING_POSTS]
            agenda = replace(agenda, drafts=holding)
        write_drafts(game, agenda)
    except Exception:
        withdraw_drafts(game.path)
        raise
    return list(dict.fromkeys(not_yet_said(store, scope, list(for_the_moderator(game, agenda)))))
