"""From page to page without losing a post, while others post and delete."""

from dataclasses import replace

from assistant.forums.errors import SAVE_THE_PAGES, NotAThread, Refusal, Shifted, too_many_pages
from assistant.forums.http.client import Client
from assistant.forums.limits import MAX_PAGES
from assistant.forums.parse.page import Engine, Page, Paging
from assistant.forums.recognise.pages import read_page
from assistant.forums.sources.by_ids import ByIds
from assistant.model.post import Post, Progress

_SEEKS = 6
"""Requests to find the page that holds a position: the size may have changed, or the thread have shrunk."""


class Walk:
    """One attempt at reading a stretch of a thread.

    A deletion moves every later post up, so that one slips from an unread page onto a read one; a new post
    then hides the change in the total. So the final page is fetched first, as an anchor: if its last post is
    still in the same position at the end, nothing before it has moved.
    """

    def __init__(self, engine: Engine, paging: Paging, client: Client, progress: Progress | None) -> None:
        self.paging = paging
        self.warnings: dict[str, None] = {}
        self.withheld = 0
        """How many posts the forum counts, and keeps from this account."""
        self._engine = engine
        self._client = client
        self._progress = progress or (lambda done, total: None)
        self._requests = 0
        self._end: int | None = None
        self._thread_id: str | None = None

    def read(self, start: int, stop: int | None, page: Page | None) -> tuple[int, list[Post], Page]:
        """The first position, the posts, and the final page. `page` was fetched just now, if it is given."""
        page = self._note(page) if page else self._fetch(start)
        if self._engine.batches:
            by_ids = ByIds(self._engine.batches, self.paging, self._client, self._progress)
            first, posts = by_ids.read(page, start, stop)
            self.paging, self.withheld = by_ids.paging, by_ids.withheld
            self.warnings |= dict.fromkeys(page.warnings)
            return first, posts, page
        opening = self._seek(start, page)
        if _reaches(opening, stop):
            self._progress(opening.end, opening.total or (None if opening.more else opening.end))
            return opening.first, opening.posts, opening
        anchor = self._seek(opening.last if stop is None else min(opening.last, stop - 1))
        total = anchor.total or (None if anchor.more else anchor.end)
        page = self._seek(start)
        first, posts = page.first, list(page.posts)
        while not _reaches(page, stop):
            self._progress(page.end, total and max(total, page.end))
            # Two pages need no second look at the anchor, if the first is as it was before the anchor was read.
            unmoved = _ids(page.posts) == _ids(opening.posts) and anchor.first <= page.end < anchor.end
            page = anchor if unmoved else self._seek(page.end)
            _extend(posts, first, page)
        held = min(anchor.end, stop or anchor.end) - 1
        moved = _ids(posts[held - first :][:1]) != _ids(anchor.posts[held - anchor.first :][:1])
        if moved or len(set(_ids(posts))) < len(posts):
            raise Shifted
        self._progress(page.end, page.end if not page.more else total)
        return first, posts, page

    def _seek(self, position: int, page: Page | None = None) -> Page:
        """The page that holds a position, or the last one if the thread is shorter."""
        for _ in range(_SEEKS):
            page = page or self._fetch(position)
            if page.first <= position and (position < page.end or not page.more):
                return page
            page = None
        raise Refusal(
            f"{self.paging.url}: no page gives the post at position {position}, though the thread goes on: the forum "
            "answers with another page than the one asked for. If the account shows the newest posts first or in "
            f"threads, turn that off. {SAVE_THE_PAGES}"
        )

    def _fetch(self, position: int) -> Page:
        self._requests += 1
        if self._requests > MAX_PAGES:
            raise too_many_pages(self.paging.url, MAX_PAGES)
        url, offset = self._engine.address(self.paging, position), self.paging.offset(position)
        page = self._client.read(url, lambda doc: read_page(replace(doc, asked=offset) if doc.url == url else doc))
        if page.total == page.end <= offset and not page.newest_first:
            # Its total and the forum's answer both say that this is the last page, whatever its links offer.
            self._end = page.end
        if page.total == page.end == self._end:
            page.last = page.end - 1
        return self._note(page)

    def _note(self, page: Page) -> Page:
        """Check that a page belongs, and learn from it how to ask for the next."""
        self._thread_id = self._thread_id or page.thread_id
        if page.thread_id not in (None, self._thread_id):
            raise NotAThread(f"{self.paging.url}: the forum answered with another thread. Check the address.")
        if page.order is None and len(page.posts) < page.end - page.first:
            raise Refusal(
                f"{self.paging.url}: the board folds some replies away. Use a cookie file with its flat view."
            )
        size = page.step or page.size or (len(page.posts) if page.more else self.paging.size)
        if page.last // (page.size or len(page.posts)) > MAX_PAGES and page.more:
            raise too_many_pages(self.paging.url, MAX_PAGES)
        reversed_total = page.total if page.newest_first else None
        self.paging = self.paging._replace(url=page.url or self.paging.url, size=size, reversed_total=reversed_total)
        self.warnings |= dict.fromkeys(page.warnings)
        return page


def _reaches(page: Page, stop: int | None) -> bool:
    return not page.more or (stop is not None and page.end >= stop)


def _ids(posts: list[Post]) -> list[str]:
    return [post.id for post in posts]


def _extend(posts: list[Post], first: int, page: Page) -> None:
    """Add a page's new posts. Where it overlaps what was read, it must agree."""
    known = posts[page.first - first :] if page.first >= first else None
    if known is None or _ids(known) != _ids(page.posts[: len(known)]):
        raise Shifted
    posts += page.posts[len(known) :]
