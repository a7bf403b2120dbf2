"""Discourse, through its JSON. Its numbers have gaps, so a thread is paged by its list of ids."""

import json
import re
from datetime import UTC
from typing import Any

from assistant.forums.errors import CutOff
from assistant.forums.parse.dates import read_stamp
from assistant.forums.parse.page import Batches, Document, Engine, Page, Paging
from assistant.model.errors import ThreadError
from assistant.model.post import Post

_TOPIC = re.compile(r"([^?#]*?/t/)(?:(?![0-9]+(?:[/?#.]|$))[^/?#]+/)?([0-9]{1,12})(?:[/?#.]|$)")
_PAST_THE_END = 99_999_999


def locate(url: str) -> str | None:
    found = _TOPIC.match(url)
    return found[1] + found[2] if found else None


def address(paging: Paging, position: int) -> str:
    """Either answer lists every id: the first with the opening posts, the second with the newest."""
    return f"{paging.url}/{_PAST_THE_END}.json" if position else f"{paging.url}.json"


def batch_address(url: str, ids: list[str]) -> str:
    return f"{url}/posts.json?" + "&".join(f"post_ids%5B%5D={key}" for key in ids)


def read(doc: Document) -> Page | None:
    if not doc.text.lstrip().startswith("{"):
        return None
    try:
        topic = json.loads(doc.text)
    except (ValueError, RecursionError) as error:
        raise CutOff(
            f"{doc.name}: the JSON is cut off or damaged. {'Try' if doc.live else 'Save it'} again."
        ) from error
    try:
        return _page(doc, topic) if "post_stream" in topic else None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise ThreadError(
            f"{doc.name}: this is not a topic as Discourse writes it ({error!r}). Check the address."
        ) from error


def _page(doc: Document, topic: dict[str, Any]) -> Page | None:
    rows, stream = topic["post_stream"]["posts"], topic["post_stream"].get("stream")
    if not rows:
        return None
    url = next(filter(None, map(locate, doc.addresses)), None)
    posts = sorted((_post(row, url) for row in rows), key=lambda post: post.number)
    thread_id = topic.get("id") or rows[0].get("topic_id")
    page = Page(
        "discourse",
        posts,
        posts[0].number - 1,
        thread_id and str(thread_id),
        url,
        _text(topic.get("title") or "") or None,
    )
    if not stream and topic.get("posts_count") == len(posts):
        stream = [post.id for post in posts]
    page.order = [str(int(key)) for key in stream or ()]
    page.total = len(page.order) or None
    return page


def _post(row: dict[str, Any], url: str | None) -> Post:
    number, member = int(row["post_number"]), row.get("user_id")
    time = read_stamp(row.get("created_at"))
    return Post(
        number,
        str(int(row["id"])),
        _text(row["username"] or "(deleted account)"),
        time.astimezone(UTC) if time and time.tzinfo else time,
        _text(row["cooked"] or ""),
        None if member is None else str(int(member)),
        url and f"{url}/{number}",
        "discourse",
    )


def _text(value: str) -> str:
    return value.encode(errors="replace").decode()


ENGINE = Engine(
    name="discourse",
    signs=('"post_stream"', 'content="Discourse', "data-discourse-setup", '"error_type"'),
    locate=locate,
    address=address,
    read=read,
    notice=".page-not-found .title",
    post_link=r"/t/[^/?]+/[0-9]+/(?P<number>[0-9]+)/?(?:\?|$)|/p/(?P<id>[0-9]+)",
    batches=Batches(20, batch_address),
    data_suffix=".json?print=true",
    hides_private=True,
)
