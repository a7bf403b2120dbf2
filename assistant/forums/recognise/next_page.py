"""A link to the next page, wherever a theme has put it. Missing one would drop the rest of the thread silently."""

import re
from html import unescape

from assistant.forums.addresses import without_sessions
from assistant.forums.parse import markup
from assistant.forums.parse.page import Document, Engine, Page

_LINKS = markup.finder(
    "//*[self::a or self::link][@href][not(ancestor::*[contains(@class, 'signature') or starts-with(@id, 'sig')])]"
)


def note_next_page(page: Page, doc: Document, engine: Engine) -> None:
    """For a page whose pager told its engine nothing. Links that players wrote never count."""
    if page.order is not None or page.newest_first or (page.size if page.more else page.total):
        return
    pattern = re.compile(engine.next_link.format(start=page.end, page=doc.page_number + 1) + "(?![0-9])")
    if not pattern.search(doc.text):
        return
    written = without_sessions(unescape(" ".join(post.html for post in page.posts)))
    links = [without_sessions(link.get("href", "")) for link in _LINKS(markup.parse(doc.text))]
    for link in filter(pattern.search, links):
        in_thread = link.startswith(("?", "page")) or (page.thread_id or "") in ("", *re.findall("[0-9]+", link))
        if in_thread and links.count(link) > written.count(f'"{link}"'):
            page.last, page.size = max(page.last, page.end), page.end - page.first
            return
