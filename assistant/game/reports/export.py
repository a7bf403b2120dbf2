"""A game for its players: a game file with no secret in it, and the posts. They give the same public count."""

import html
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from assistant.forums import dump_post
from assistant.game.game import Game
from assistant.game.loading.weaving import unwoven
from assistant.game.references import at, now
from assistant.gamefile.setups import SHIPPED
from assistant.gamefile.write import dumps
from assistant.model.errors import InputError, StorageError
from assistant.model.plumbing.patterns import regex
from assistant.model.post import Post
from assistant.model.schema import events
from assistant.model.schema.gamefile import GameFile, Player
from assistant.model.schema.setups import OwnRole
from assistant.model.schema.vote_style import Styles
from assistant.model.seat import Seat
from assistant.reading.moderators.announcements import read_markers
from assistant.reading.moderators.planted import Planted
from assistant.reading.roles.book import RoleBook
from assistant.reading.voting.commands import read_commands
from assistant.render.public import game_view, tally_horizon
from assistant.render.setups import public_rules
from assistant.render.views import PlayerView
from assistant.rules.records import News
from assistant.rules.state import State
from assistant.rules.timeline import place_events

GAME_FILE, POSTS_FILE = "game.toml", "posts.jsonl"
_OUR_FILE = regex(r"game\.toml|posts(-[0-9]+)?\.jsonl")
_HEADING = "For players: exported by mafiamod without the game's secrets."
_PUBLIC_KEYS = ("title", "setup", "moderators", "dialect", "start", "timezone", "colours")
"""Named one by one, so that a new key is secret until somebody decides otherwise."""


class Export(NamedTuple):
    file: GameFile
    posts: list[Post]
    cut_at: int | None
    """The last post, where later ones are held back with a dawn or a death that has not been posted."""
    to_check: list[int]
    """Posts whose removed text is in the export, since their commands could not be kept without it."""


def for_players(game: Game) -> Export:
    horizon = tally_horizon(game.state)
    state = game.state_at(horizon)
    shown = [post for post in game.thread.posts if horizon is None or post.number <= horizon]
    public = replace(game, thread=replace(game.thread, posts=shown))
    to_check: list[int] = []
    planted = Planted(shown, state.roster.is_moderator)
    posts = [_as_shown(post, state, planted, to_check) for post in shown]
    own_roles = _own_roles(game.file) if state.over else ()
    book = RoleBook(game.file.roles if game.file.setup in SHIPPED else own_roles)
    players = [_as_seen(*each, book) for each in zip(game.file.players, game_view(state).players, strict=True)]
    if state.over:  # The last post has told every role and every action.
        told = [event for event in game.file.events if not event.private]
    else:
        told = [*_told_secrets(public, state), *_public_events(game, state, horizon)]
    file = GameFile(
        **{key: getattr(game.file, key) for key in _PUBLIC_KEYS},
        rules=game.file.rules if state.over else public_rules(game.file),
        roles=own_roles,
        thread=POSTS_FILE,
        keep_record=False,
        threads=tuple(
            each.model_copy(update={"url": f"posts-{number}.jsonl"})
            for number, each in zip(game.file.thread_numbers[1:], game.file.threads, strict=True)
        ),
        players=tuple(players),
        events=(*told, *_days_in_deleted_posts(public, state)),
    )
    return Export(file, posts, horizon, sorted(set(to_check)))


def _own_roles(file: GameFile) -> tuple[OwnRole, ...]:
    """What the dealt ones mean. A setup that ships brings its own."""
    book = RoleBook(() if file.setup in SHIPPED else file.roles)
    dealt = dict.fromkeys(filter(None, (book.own(player.role or "") for player in file.players)))
    return tuple(OwnRole(name=own.name, means=own.means, side=own.side, also=own.also) for own in dealt)


def _as_seen(player: Player, seen: PlayerView, book: RoleBook) -> Player:
    """A renamed role flips with its side, and not with what it means."""
    named = book.meaning(seen.role or "").side
    side = seen.side and (player.side or (str(seen.side) if seen.side != named else None))
    return player.model_copy(update={"role": seen.role, "side": side})


def _public_events(game: Game, state: State, horizon: int | None) -> Iterator[events.Event]:
    """Not those that wait for a later post, nor those that were refused: either may tell what is to come."""
    refused = {entry.keys["event"] for entry in state.refusals}
    dead = {seat for seat, seen in zip(state.seats, game_view(state).players, strict=True) if not seen.alive}
    deaths = [news for news in state.news if news.kind == "death" and _is_shown(state, news, dead)]
    awarded = {news.location for news in state.news if news.kind == "award" and news.told}
    posts = game.thread.posts
    last = now(game)["post"] if horizon is None else horizon
    for _, place, position, event in sorted(place_events(game.file.events, posts), key=lambda each: each.position):
        if place.number > last or position in refused:
            continue
        if isinstance(event, events.Kill | events.Use):
            keys = event.model_dump(include=set(events.PostEvent.model_fields), exclude_unset=True)
            for news in _caused(state, event, [news for news in deaths if news.place.number == place.number]):
                deaths.remove(news)
                yield events.Kill(**keys, player=news.flips[0].first_holder)
        elif isinstance(event, events.PublicEvent) or (isinstance(event, events.Award) and event.location in awarded):
            yield event
    # What is left followed from an elimination.
    yield from (events.Kill(**at(game, news.told), player=news.flips[0].first_holder) for news in deaths)


def _is_shown(state: State, death: News, dead: set[Seat]) -> bool:
    """A count lists the living, so a death in an open day shows by now, unless the export stops before it."""
    has_returned = death.subject in state.living
    is_in_play = death.worked_out and state.is_day and death.day == state.day
    return bool(death.told) or death.subject in dead or has_returned or is_in_play


def _caused(state: State, event: events.Kill | events.Use, deaths: list[News]) -> list[News]:
    """Of the deaths at an event's post: its own, and those that the roles brought about, with no word of the cause."""
    victim = state.roster[event.player] if isinstance(event, events.Kill) else None
    own = [news for news in deaths if news.subject is victim and not news.worked_out][:1]
    return own + sorted((news for news in deaths if news.worked_out), key=lambda news: news.flips[0].name)


def _told_secrets(game: Game, state: State) -> Iterator[events.Event]:
    """What the dawns have shown, in an order that tells neither a cause of death nor which of two is mafia."""
    fortress = state.fortress
    if fortress and state.day > 1 and fortress.swap and fortress.confirmed:
        one, other = sorted(seat.name for seat in fortress.swap)
        yield from (events.Swap(players=(one, other)), events.Confirm(player=fortress.confirmed.name))
    for dawn in state.dawns:
        for name in sorted(seat.first_holder for seat in dawn.flips):
            yield events.Kill(**at(game, dawn.place), player=name)


def _days_in_deleted_posts(game: Game, state: State) -> Iterator[events.Event]:
    given = {event.number for event in game.file.events if isinstance(event, events.Day)}
    for news in state.dawns:
        if news.day not in given and news.place.post and news.place.post.deleted:
            yield events.Day(**at(game, news.place), number=news.day)


def _as_shown(post: Post, state: State, planted: Planted, to_check: list[int]) -> Post:
    """Text that the forum no longer shows may have been removed for giving something away. Only its acts are kept."""
    if state.roster.is_moderator(post.author):
        post = planted.removed_from(post)  # The player's post that gives a forgery away may be left out.
        markers = "<br>".join(html.escape(str(marker)) for marker in read_markers(post.last_html) if post.deleted)
        return post._replace(html=markers if post.deleted else post.last_html, edits=())
    versions = [post.html, *post.edits]
    for index in range(len(versions) - (not post.deleted)):
        kept = _commands_alone(versions[index], state.rules.vote_style)
        if kept is None:
            to_check.append(post.number)
        else:
            versions[index] = kept
    return post._replace(html=versions[0], edits=tuple(versions[1:]))


def _commands_alone(body: str, style: Styles) -> str | None:
    """None if they would be read differently on their own."""
    meant = [read_commands(body, signups=signups, style=style) for signups in (True, False)]
    for tag in ("b", "span"):
        for commands in meant:
            bare = "<br>".join(f"<{tag}>{html.escape(command.text)}</{tag}>" for command in commands)
            if [read_commands(bare, signups=signups, style=style) for signups in (True, False)] == meant:
                return bare
    return None


def write_export(export: Export, folder: Path) -> None:
    """Only into a new or empty folder, or over an earlier export: the folder is to be handed on as it is."""
    text = dumps(export.file, {"": _HEADING})
    try:
        if folder.exists() and not _is_free(folder, text.partition("\n")[0]):
            raise InputError(f"{folder} holds other files, and is left as it is. Name a new folder.")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / GAME_FILE).write_text(text, "utf-8", errors="replace")
        for name, posts in zip(export.file.sources, unwoven(export.posts, export.file.thread_numbers), strict=True):
            (folder / name).write_text("".join(f"{dump_post(post)}\n" for post in posts), "ascii")
    except OSError as error:
        raise StorageError(f"{folder} could not be written ({error.strerror}). Choose another folder.") from None


def _is_free(folder: Path, heading: str) -> bool:
    names = {path.name for path in folder.iterdir()} - {".DS_Store", "Thumbs.db", "desktop.ini"}
    if not names or GAME_FILE not in names or not all(map(_OUR_FILE.fullmatch, names)):
        return not names
    return (folder / GAME_FILE).read_text("utf-8", errors="replace").startswith(heading)
