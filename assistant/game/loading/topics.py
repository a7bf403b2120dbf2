"""A game's private topics, and the private messages that were pasted.

They lie in the store beside the thread, and never become part of a `Game`: so no public view can be made from them.
"""

import html
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from assistant.forums import is_url, read_source
from assistant.forums.addresses import on_host, site
from assistant.game.loading.changes import is_live
from assistant.game.loading.stored import NothingStored, clean_link, link_of, stored_head
from assistant.model.advice import Advice, Cure
from assistant.model.errors import InputError, MafiamodError, StorageError, ThreadError
from assistant.model.plumbing.clock import Clock
from assistant.model.post import Post, Progress, Thread
from assistant.model.schema.gamefile import GameFile
from assistant.rules.private_topics import SeatedTopic, private_topics
from assistant.rules.roster import Roster
from assistant.store.database import Store, digest, mark_of
from assistant.store.threads import head_of, load_thread

if TYPE_CHECKING:
    from assistant.forums.http.client import Client

MAX_MESSAGE = 20_000
MAX_MESSAGES = 500
"""Pasted in one night."""


class TopicRecord(NamedTuple):
    topic: SeatedTopic
    thread: Thread
    """With no posts, where it has never been read."""
    trouble: Advice | None
    """Why the last reading failed. It may hold the topic's address."""


def is_on_the_games_forum(file: GameFile, url: str) -> bool:
    with suppress(ThreadError):
        return is_live(file) and is_url(url) and site(clean_link(url)) == site(link_of(file))
    return False


def topic_link(file: GameFile, url: str) -> str:
    """On the game's forum it is spelt as the thread's link is, so that the login is never sent unencrypted."""
    link = clean_link(url)
    return on_host(link, link_of(file)) if is_on_the_games_forum(file, url) else link


def topics_to_read(file: GameFile, roster: Roster) -> list[SeatedTopic]:
    """`mafia_thread` is only a link to hand out where it leads off the forum, as to a chat."""
    return [
        topic
        for topic in private_topics(file, roster)
        if topic.table in file.private_topics or is_on_the_games_forum(file, topic.url)
    ]


def read_topics(
    path: Path,
    file: GameFile,
    clock: Clock,
    client: "Client | None",
    *,
    thoroughly: bool,
    progress: Progress | None = None,
) -> None:
    """Bring each up to date. It never raises: a failure is kept for whoever looks at the topic.

    `client` has the game's login, and is used on the game's forum alone. `thoroughly` looks for edits at once.
    """
    from assistant.forums.http.client import Client

    store = Store(path)
    for topic in topics_to_read(file, Roster(file)):
        if not is_url(topic.url):
            continue
        own = client if is_on_the_games_forum(file, topic.url) else None
        trouble = None
        try:
            with nullcontext(own) if own else closing(Client(clock, zone=file.zone)) as reader:
                _read(store, topic_link(file, topic.url), reader, thoroughly, progress)
        except MafiamodError as error:
            trouble = Advice.of(error)
            if not own and trouble.cure in (Cure.LOG_IN, Cure.COOKIES):
                trouble = Advice(f"{trouble.fact} The game's login is used only on the forum of its thread.")
        except Exception as fault:  # As a failure of the watch it would be sent in an alert, with its words.
            trouble = Advice(f"mafiamod has a fault, which is worth reporting: {fault!r}")
        with suppress(StorageError):
            _note_trouble(store, topic.url, trouble)


def _read(store: Store, link: str, client: "Client", thoroughly: bool, progress: Progress | None) -> None:
    from assistant.game.loading.recorder import RECENT, Recorder

    recorder, head = Recorder(store, link, client, progress), head_of(store, link)
    recorder.refresh(max(head.shown - RECENT, 0) if head and thoroughly else None)
    recorder.sweep()


def _note_trouble(store: Store, url: str, trouble: Advice | None) -> None:
    name = f"topic trouble {digest(url)}"
    noted = trouble and [trouble.fact, trouble.cure and trouble.cure.name, trouble.data]
    if store.mark(name) != noted:
        store.set_mark(name, noted)


def _last_trouble(store: Store, url: str) -> Advice | None:
    noted = store.mark(f"topic trouble {digest(url)}")
    return Advice(noted[0], Cure.__members__.get(noted[1]), **noted[2]) if noted else None


def topic_records(path: Path, file: GameFile, roster: Roster) -> list[TopicRecord]:
    """As last read. It asks no forum, and never raises."""
    return [_record(path, file, topic) for topic in topics_to_read(file, roster)]


def _record(path: Path, file: GameFile, topic: SeatedTopic) -> TopicRecord:
    store, trouble = Store(path), None
    try:
        if not is_url(topic.url):
            return TopicRecord(topic, read_source(topic.url, base=path.parent), None)
        trouble = _last_trouble(store, topic.url)
        return TopicRecord(topic, load_thread(store, stored_head(store, topic_link(file, topic.url))), trouble)
    except NothingStored:
        return TopicRecord(topic, Thread([]), trouble or Advice("It has not been read yet."))
    except MafiamodError as error:
        return TopicRecord(topic, Thread([]), Advice.of(error))


def keep_message(path: Path, night: int, sender: str, text: str) -> Post:
    """Pasted again, a message is the latest once more."""
    store, name, row = Store(path), f"messages of night {night}", [sender, text.replace("\r\n", "\n").strip()]
    if not 0 < len(row[1]) <= MAX_MESSAGE:
        raise InputError(f"Paste one private message, of 1 to {MAX_MESSAGE:,} characters.")
    others = [each for each in store.mark(name) or [] if each != row]
    if len(others) >= MAX_MESSAGES:
        raise InputError(f"At most {MAX_MESSAGES} messages can be pasted in one night. Enter this action by hand.")
    store.set_mark(name, [*others, row])
    return _as_post(len(others), *row)


def pasted_messages(path: Path, night: int) -> list[Post]:
    return [_as_post(index, *row) for index, row in enumerate(mark_of(path, f"messages of night {night}") or [])]


def _as_post(index: int, sender: str, text: str) -> Post:
    return Post(index + 1, digest(f"{sender} {text}"), sender, None, html.escape(text).replace("\n", "<br>"))
