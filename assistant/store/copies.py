"""The record of a thread that is read from a copy: saved pages, or a posts file that was made from the forum."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from assistant.forums.stable import same_words
from assistant.model.post import Post, Thread
from assistant.store.database import Store, Unwritable
from assistant.store.merging import merged_with_copy
from assistant.store.threads import Head, all_heads, head_of, load_posts
from assistant.store.writing import Overtaken, keep_copy


def with_record(
    store: Store, source: str, copy: Thread, sources: Sequence[str], now: datetime, *, may_write: bool
) -> Thread:
    """The copy with the edits and deletions since earlier ones.

    `source` is its path, as the game file gives it, and `sources` are those of all the game's threads.
    """
    if not copy.posts:
        return copy
    linked = head_of(store, source)
    taken = [head_of(store, other) for other in sources if other != source]
    head, stored = _record_of(store, linked, taken, copy)
    thread = replace(copy, posts=merged_with_copy(stored, _noting_an_early_end(copy, stored)))
    posts = [post._replace(gaps=()) if post.gaps else post for post in thread.posts]
    if not may_write or (head == linked and posts == stored):
        return thread
    try:
        keep_copy(store, head, source, replace(thread, posts=posts), now)
    except Overtaken:
        pass  # Another process has just kept the same files.
    except Unwritable as trouble:
        warning = f"{trouble} Until then, a later edit or deletion of the newest posts is not noticed."
        return replace(thread, warnings=(*thread.warnings, warning))
    return thread


def _noting_an_early_end(copy: Thread, stored: list[Post]) -> list[Post]:
    """A page that was saved before the record's last post was made stops early, although it cannot say so itself."""
    *others, last = copy.posts
    newest = stored[-1] if stored else None
    if not (newest and newest.time and newest.time.tzinfo and copy.saved_at):
        return copy.posts
    is_older = newest.number > last.number and newest.time > copy.saved_at
    if not is_older or any(gap.kind == "later" for gap in last.gaps):
        return copy.posts
    return [*others, last.with_gap("later")]


def _record_of(
    store: Store, linked: Head | None, taken: list[Head | None], copy: Thread
) -> tuple[Head | None, list[Post]]:
    """The pages may have been moved, or replaced by another thread's, and the game may have been read live so far."""
    others = [head for head in all_heads(store) if head != linked and head not in taken]
    for head in [linked, *others] if linked else others:
        stored = load_posts(store, head)
        if _is_same_thread(stored, copy.posts, is_expected=head is linked, has_address=head.url == copy.url):
            return head, stored
    return None, []


def _is_same_thread(stored: list[Post], shown: list[Post], *, is_expected: bool, has_address: bool) -> bool:
    """A record under the same path or address need only agree on ids and authors. Any other must on the words too."""
    by_id = {post.id: post for post in shown}
    pairs = [(post, by_id[post.id]) for post in stored if post.id in by_id]
    if not pairs:
        # Other pages of one thread share no number either. If they do, the forum has given every post a new id.
        numbers = {post.number for post in shown}
        return has_address and not any(post.number in numbers for post in stored)
    alike = [(old, new) for old, new in pairs if old.author == new.author]
    if is_expected or has_address:
        return len(alike) * 2 > len(pairs)
    worded_alike = sum(same_words(old.last_html, new.last_html) for old, new in alike)
    return worded_alike * 2 > min(len(stored), len(shown))
