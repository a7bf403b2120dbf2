"""A stretch of a thread whose forum lists the ids of its posts, and gives posts by their ids."""

from collections import Counter

from assistant.forums.errors import NotAThread, Shifted, too_many_pages
from assistant.forums.http.client import Client
from assistant.forums.limits import MAX_PAGES
from assistant.forums.parse.page import Batches, Document, Landmark, Page, Paging
from assistant.forums.recognise.pages import read_page
from assistant.model.post import STAFF_ONLY, Post, Progress

WORTH_A_LARGE_PAGE = 100
"""Posts. The forum grants only a few large pages an hour, so none is spent on fewer."""


class ByIds:
    def __init__(self, batches: Batches, paging: Paging, client: Client, progress: Progress) -> None:
        self.paging = paging
        self.withheld = 0
        """How many posts the forum counts, and keeps from this account."""
        self._batches = batches
        self._client = client
        self._progress = progress
        self._have: dict[str, Post] = {}

    def read(self, page: Page, start: int, stop: int | None) -> tuple[int, list[Post]]:
        """The first position and the posts. `page` was asked for at `start`, and is given the thread's length."""
        self._keep(page.posts)
        base, order = (0, page.order) if page.order else self._unlisted(page, start)
        page.total = base + len(order)
        if len(order) > MAX_PAGES * self._batches.size:
            raise too_many_pages(self.paging.url, MAX_PAGES)
        first = min(start, page.total - 1)
        while first > base and first % self._batches.size and order[first - base - 1] in self._have:
            first -= 1
        wanted = order[first - base : None if stop is None else stop - base]
        self._fetch(wanted, first, page.total)
        return first, [self._have[key] for key in wanted]

    def _unlisted(self, page: Page, start: int) -> tuple[int, list[str]]:
        """Ids from some position to the end, for a thread so long that its pages come without the list."""
        base = _position_by_landmark(page, self.paging.landmark)
        # Where posts are kept from the account, only the list shows that it has stopped ignoring their authors.
        is_short = base is not None and self.paging.member and page.counted > base + len(page.posts)
        if base is not None and base <= start and not is_short:
            order = [post.id for post in page.posts]
        else:
            base, order = 0, self._all_ids(page, start)
        total = base + len(order)
        if self.paging.member and page.counted > total:
            self.withheld = page.counted - total
            page.warnings.append(
                f"The forum keeps {self.withheld} of this topic's posts from your account, so votes may be "
                "missing. In a topic this long it leaves out the members whom you ignore: stop ignoring them."
            )
        self.paging = self.paging._replace(landmark=Landmark(order[-1], total - 1, page.counted))
        return base, order

    def _all_ids(self, page: Page, start: int) -> list[str]:
        opening = self._client.read(self._batches.opening(self.paging.url), read_page) if start else page
        later = self._client.read(self._batches.later_ids(self.paging.url), self._read_ids)
        order = list(dict.fromkeys([opening.posts[0].id, *later]))
        if page.last_id and page.last_id not in order:
            raise Shifted
        return order

    def _read_ids(self, doc: Document) -> list[str]:
        if (ids := self._batches.read_ids(doc)) is not None:
            return ids
        from assistant.forums.recognise.refusals import explain

        raise explain(doc)

    def _fetch(self, wanted: list[str], first: int, total: int) -> None:
        size, large_size = self._batches.size, self._batches.large_size
        large_pages = Counter(at // large_size for at, key in enumerate(wanted, first) if key not in self._have)
        for index in [index for index, lacking in large_pages.items() if lacking >= WORTH_A_LARGE_PAGE]:
            self._progress(max(first, index * large_size), total)
            posts = self._client.read_if_granted(self._batches.large_page(self.paging.url, index), _posts_of)
            if not posts or len(posts) <= size:
                break
            self._keep(posts)
        missing = [key for key in wanted if key not in self._have]
        for at, key in enumerate(missing):
            if key not in self._have:
                self._progress(first + len(wanted) - len(missing) + at, total)
                url = self._batches.address(self.paging.url, missing[at : at + size])
                self._keep(self._client.read(url, _posts_of))
            if key not in self._have:
                raise Shifted
        self._progress(first + len(wanted), total)

    def _keep(self, posts: list[Post]) -> None:
        self._have.update((post.id, post) for post in posts)


def _position_by_landmark(page: Page, landmark: Landmark | None) -> int | None:
    """Where the newest posts stand, if the forum's own count shows that none before them has come or gone."""
    ids = [post.id for post in page.posts]
    if landmark is None or landmark.id not in ids:
        return None
    at = ids.index(landmark.id)
    added = sum(post.html != STAFF_ONLY for post in page.posts[at + 1 :])
    return landmark.position - at if page.counted in (0, landmark.counted + added) else None


def _posts_of(doc: Document) -> list[Post]:
    """Empty where all that was asked for has been deleted."""
    try:
        return read_page(doc).posts
    except NotAThread:
        return []
