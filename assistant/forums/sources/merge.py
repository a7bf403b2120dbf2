"""Saved pages, in any order and with any overlap, to one thread."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from assistant.forums.addresses import site
from assistant.forums.parse.page import Page
from assistant.forums.stable import same_words
from assistant.model.errors import ThreadError
from assistant.model.post import STAFF_ONLY, WITHHELD, Gap, Post, Thread, as_members_see
from assistant.model.text import counted

Named = tuple[str, Page]


class _Missing(NamedTuple):
    """Posts that the pages lack, noted at the nearest post that they hold."""

    at: Post
    gap: Gap
    warning: str


def merge(pages: list[Named], source: str) -> Thread:
    """`pages` are in the order of saving, so that a later copy of a post which differs is an edit of it."""
    _require_one_thread(pages, source)
    posts = _posts(pages, source)
    opening = min((page for _, page in pages), key=lambda page: page.first)
    check = _check_by_number if opening.order is None else _check_by_list
    missing = check([page for _, page in pages], posts, source)
    warnings = [warning for _, page in pages for warning in page.warnings]
    warnings += [f"{source}: {each.warning}" for each in missing]
    url = next((page.url for _, page in pages if page.url), None)
    seen = _with_gaps(posts, missing)
    return Thread(seen, opening.title, opening.engine, url, warnings=tuple(dict.fromkeys(warnings)))


def _with_gaps(posts: list[Post], missing: list[_Missing]) -> list[Post]:
    """The posts as members see them. A gap at a post that only staff see moves to the next post, or else the last."""
    seen = as_members_see(posts)
    if not (missing and seen):
        return seen
    numbers = {post.id: post.number for post in posts}
    for each in missing:
        index = bisect_left(seen, each.at.number, key=lambda post: numbers[post.id])
        index = min(index, len(seen) - 1)
        seen[index] = seen[index].with_gap(*each.gap)
    return seen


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


def _posts(pages: list[Named], source: str) -> list[Post]:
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
            kept = post if known is post else _saved_again(known, post)
            by_id[post.id] = by_number[post.number] = kept, name
    return [by_number[number][0] for number in sorted(by_number)]


def _saved_again(known: Post, post: Post) -> Post:
    """One post from two copies. As in the record of a live thread, the text that was seen first stays."""
    if known.time and not post.time:
        post = post._replace(time=known.time, between=None)
    if known.html in (WITHHELD, STAFF_ONLY):
        return post
    edits = known.edits
    if post.html != WITHHELD and not same_words(known.last_html, post.last_html):
        edits = (*(edit for edit in edits if edit != STAFF_ONLY), post.last_html)
    return post._replace(html=known.html, edits=edits, edited=known.edited)


def _check_by_number(pages: list[Page], posts: list[Post], source: str) -> list[_Missing]:
    missing = []
    for post, following in pairwise(posts):
        if following.number > post.number + 1:
            span = _span(post.number + 1, following.number - 1)
            if not any(page.posts[0].number <= post.number < page.posts[-1].number for page in pages):
                raise _page_missing(source, span)
            warning = f"the page folds away {span}. Choose the board's flat view, and save it again."
            missing.append(_Missing(following, Gap("before", following.number - post.number - 1), warning))
    end = max(page.end for page in pages)
    starts_late = min(page.first for page in pages) > 0
    stops_early = any(page.last >= end for page in pages)
    return missing + _ends(posts, starts_late, stops_early)


def _check_by_list(pages: list[Page], posts: list[Post], source: str) -> list[_Missing]:
    order = max((page.order or [] for page in reversed(pages)), key=len)
    if not order:
        return _check_by_count(max(page.counted for page in pages), posts)
    left_out = frozenset[str]().union(*(page.left_out for page in pages))
    position = {key: at for at, key in enumerate(order)}
    listed = [post for post in posts if post.id in position]
    holes: list[tuple[Post, Gap]] = []
    for post, following in pairwise(listed):
        lacking = order[position[post.id] + 1 : position[following.id]]
        if not left_out.issuperset(lacking):
            raise _page_missing(source, _span(post.number + 1, following.number - 1))
        if lacking:
            holes.append((following, Gap("before", len(lacking))))
    rest = order[position[listed[-1].id] + 1 :] if listed else order
    stops_early = not left_out.issuperset(rest)
    if rest and not stops_early:
        holes.append((posts[-1], Gap("later", len(rest))))
    warning = (
        f"the saved topic leaves out {counted(sum(gap.posts for _, gap in holes), 'post')}, deleted or by members whom "
        "you ignore, so votes may be missing. Stop ignoring them and save it again, or give the topic's address."
    )
    starts_late = not listed or listed[0].id != order[0]
    return [_Missing(post, gap, warning) for post, gap in holes] + _ends(posts, starts_late, stops_early)


def _check_by_count(total: int, posts: list[Post]) -> list[_Missing]:
    """For want of a list of ids. `total` is the forum's own count of the posts, or 0 where it gives none."""
    if not total:
        warning = "the JSON has no list of the topic's posts, so some may be missing. Save the topic's own too."
        return [_Missing(posts[0], Gap("somewhere"), warning)]
    lacking = total - len(as_members_see(posts))
    if lacking <= 0:
        return []
    warning = f"some of the topic's {total} posts are missing. Save every page, with nobody ignored."
    return [_Missing(posts[0], Gap("somewhere", lacking), warning)]


def _ends(posts: list[Post], starts_late: bool, stops_early: bool) -> list[_Missing]:
    missing = []
    if starts_late:
        warning = f"the saved pages start at post {posts[0].number}; earlier pages are missing. Save them too."
        missing.append(_Missing(posts[0], Gap("earlier"), warning))
    if stops_early:
        warning = f"the saved pages stop at post {posts[-1].number}; later pages are missing. Save them too."
        missing.append(_Missing(posts[-1], Gap("later"), warning))
    return missing


def _span(low: int, high: int) -> str:
    return f"post {low}" if low == high else f"posts {low} to {high}"


def _page_missing(source: str, span: str) -> ThreadError:
    return ThreadError(f"{source}: a page is missing: no saved page holds {span}. Save that page into the folder too.")
