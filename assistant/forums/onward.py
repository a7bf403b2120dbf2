"""A link to the next page, wherever a theme has put it. Missing one would drop the rest of the thread silently."""

import re
from html import unescape

from assistant.forums import markup
from assistant.forums.addresses import without_sessions
from assistant.forums.page import Document, Page

_PAGE_NUMBER = re.compile(r"[/&?]page[-=]?([0-9]{1,6})")
_LINKS = markup.finder(
    "//*[self::a or self::link][@href][not(ancestor::*[contains(@class, 'signature') or starts-with(@id, 'sig')])]"
)


def note_next_page(page: Page, doc: Document) -> None:
    """For a page whose pager told its engine nothing. Links that players wrote never count."""
    if page.order is not None or page.newest_first or (page.size if page.more else page.total):
        return
    pattern = _next_page(page, doc)
    if not pattern.search(doc.text):
        return
    written = without_sessions(unescape(" ".join(post.html for post in page.posts)))
    links = [without_sessions(link.get("href", "")) for link in _LINKS(markup.parse(doc.text))]
    for link in filter(pattern.search, links):
        in_thread = link.startswith(("?", "page")) or (page.thread_id or "") in ("", *re.findall("[0-9]+", link))
        if in_thread and links.count(link) > written.count(f'"{link}"'):
            page.last, page.size = max(page.last, page.end), page.end - page.first
            return


def page_number(doc: Document) -> int | None:
    """Of an engine that counts pages, from the page's own address."""
    found = next(filter(None, map(_PAGE_NUMBER.search, [doc.canonical, *doc.addresses])), None)
    return int(found[1]) if found else None


def _next_page(page: Page, doc: Document) -> re.Pattern[str]:
    if page.engine == "smf":
        return re.compile(rf"topic[=,][0-9]{{1,12}}\.{page.end}(?![0-9])")
    if page.engine in ("phpbb", "mafiascum"):
        return re.compile(rf"start={page.end}(?![0-9])")
    return re.compile(rf"page[-=]?{(page_number(doc) or 1) + 1}(?![0-9])")
