"""Saved pages, in any order and with any overlap, to one thread."""

from itertools import pairwise

from assistant.forums.addresses import site
from assistant.forums.parse.page import Page
from assistant.forums.stable import stable_text
from assistant.model.errors import ThreadError
from assistant.model.post import WITHHELD, Post, Thread, as_members_see

Named = tuple[str, Page]


def merge(pages: list[Named], source: str) -> Thread:
    """`pages` are in the order of saving, so that the later copy of a post wins."""
    _require_one_thread(pages, source)
    warnings = [warning for _, page in pages for warning in page.warnings]
    posts = _posts(pages, source, warnings)
    opening = min((page for _, page in pages), key=lambda page: page.first)
    check = _check_by_number if opening.order is None else _check_by_list
    warnings += check([page for _, page in pages], posts, source)
    url = next((page.url for _, page in pages if page.url), None)
    return Thread(as_members_see(posts), opening.title, opening.engine, url, warnings=tuple(dict.fromkeys(warnings)))


def _require_one_thread(pages: list[Named], source: str) -> None:
    seen: dict[str, tuple[str, str]] = {}
    for name, page in pages:
        facts = {"engine": page.engine, "thread": page.thread_id, "site": page.url and site(page.url)}
        for key, value in facts.items():
            if value and (other := seen.setdefault(key, (value, name)))[0] != value:
                raise ThreadError(
                    f"{source}: {other[1]} and {name} are pages of two different threads. "
                    "Keep each thread in a folder of its own."
                )


def _posts(pages: list[Named], source: str, warnings: list[str]) -> list[Post]:
    by_id: dict[str, tuple[Post, str]] = {}
    by_number: dict[int, tuple[Post, str]] = {}
    for name, page in pages:
        for post in page.posts:
            known, where = by_id.get(post.id) or by_number.get(post.number) or (post, name)
            if (known.id, known.number) != (post.id, post.number):
                raise ThreadError(
                    f"{source}: {where} and {name} disagree about post {post.number}: a post was deleted between "
                    "the times that they were saved. Save all the pages again."
                )
            if post.html == WITHHELD:
                post = known
            elif known.html not in (post.html, WITHHELD) and _words(known) != _words(post):
                warnings.append(f"Post {post.number} differs between {where} and {name}. The one in {name} is used.")
            kept = post if post.time or not known.time else post._replace(time=known.time, between=None)
            by_id[post.id] = by_number[post.number] = kept, name
    return [by_number[number][0] for number in sorted(by_number)]


def _words(post: Post) -> str:
    """A browser rewrites links as it saves, so they do not make a difference."""
    return stable_text(post.html.replace(' href="', ' link="'))


def _check_by_number(pages: list[Page], posts: list[Post], source: str) -> list[str]:
    warnings = []
    for post, following in pairwise(posts):
        if following.number > post.number + 1:
            span = _span(post.number + 1, following.number - 1)
            if not any(page.posts[0].number <= post.number < page.posts[-1].number for page in pages):
                raise _gap(source, span)
            warnings.append(f"{source}: the page folds away {span}. Choose the board's flat view, and save it again.")
    end = max(page.end for page in pages)
    return warnings + _ends(
        source, posts, min(page.first for page in pages) > 0, any(page.last >= end for page in pages)
    )


def _check_by_list(pages: list[Page], posts: list[Post], source: str) -> list[str]:
    order = max((page.order or [] for page in reversed(pages)), key=len)
    if not order:
        counted = max(page.counted for page in pages)
        if counted and counted <= len(as_members_see(posts)):
            return []
        if counted:
            return [f"{source}: some of the topic's {counted} posts are missing. Save every page, with nobody ignored."]
        return [
            f"{source}: the JSON has no list of the topic's posts, so some may be missing. Save the topic's own too."
        ]
    position = {key: at for at, key in enumerate(order)}
    listed = [post for post in posts if post.id in position]
    for post, following in pairwise(listed):
        if position[following.id] > position[post.id] + 1:
            raise _gap(source, _span(post.number + 1, following.number - 1))
    held = {post.id for post in posts}
    return _ends(source, posts, order[0] not in held, order[-1] not in held)


def _ends(source: str, posts: list[Post], starts_late: bool, stops_early: bool) -> list[str]:
    late = f"{source}: the saved pages start at post {posts[0].number}; earlier pages are missing. Save them too."
    early = f"{source}: the saved pages stop at post {posts[-1].number}; later pages are missing. Save them too."
    return [late] * starts_late + [early] * stops_early


def _span(low: int, high: int) -> str:
    return f"post {low}" if low == high else f"posts {low} to {high}"


def _gap(source: str, span: str) -> ThreadError:
    return ThreadError(f"{source}: a page is missing: no saved page holds {span}. Save that page into the folder too.")
