from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from assistant.model.post import Post
from assistant.store.merging import MAX_VERSIONS, merged


def shown(*bodies):
    """Each as `id` or `id:text`."""
    return [Post(number, body.split(":")[0], "Pike", None, body) for number, body in enumerate(bodies)]


def test_a_deleted_post_keeps_its_place_under_the_number_before_it():
    posts = merged(shown("a", "b", "c", "d"), shown("a", "d", "e"))
    assert [(post.id, post.number, post.deleted) for post in posts] == [
        *[("a", 0, False), ("b", 0, True), ("c", 0, True), ("d", 1, False), ("e", 2, False)]
    ]


def test_a_post_that_comes_back_keeps_the_numbers_of_its_versions():
    gone = merged(shown("a", "b"), shown("a"))
    back = merged(gone, shown("a", "b"))
    assert (gone[1].versions, back[1].versions, back[1].deleted) == (("b", ""), ("b", "", "b"), False)


def test_what_differs_on_every_fetch_is_no_edit():
    body = 'a:<span class="countdown">{} days</span> <a href="./viewtopic.php?p=1&amp;sid={}">there</a>'
    (post,) = merged(shown(body.format(3, "a" * 32)), shown(body.format(2, "b" * 32)))
    assert post.edits == ()


def test_the_author_and_the_time_stay_but_a_guessed_date_is_put_right():
    old = Post(0, "a", "Pike", datetime(2026, 3, 2, 9), "a")
    assert merged([old], [old._replace(author="Pike2", time=datetime(2026, 3, 2, 11))]) == [old]
    assert merged([old], [old._replace(time=datetime(2026, 3, 1, 9))])[0].time.day == 1
    exact = old._replace(time=datetime(2026, 3, 2, 9, tzinfo=UTC))
    assert merged([exact], [exact._replace(time=datetime(2026, 3, 3, 9, tzinfo=UTC))]) == [exact]


def test_versions_are_limited_and_the_first_and_the_newest_are_kept():
    posts = shown("a:first")
    for number in range(MAX_VERSIONS + 5):
        posts = merged(posts, shown(f"a:{number}"))
    assert (len(posts[0].versions), posts[0].html, posts[0].last_html) == (MAX_VERSIONS, "a:first", f"a:{number}")


@given(st.lists(st.dictionaries(st.sampled_from("abcdefg"), st.sampled_from("xy"), min_size=1), min_size=1))
def test_no_post_and_no_first_text_is_ever_lost(moments):
    record, first = [], {}
    for moment in moments:
        now = shown(*(f"{key}:{text}" for key, text in sorted(moment.items())))
        first = {post.id: post.html for post in now} | first
        record = merged(record, now)
        assert {post.id: post.html for post in record} == first
        assert [(p.id, p.number, p.last_html) for p in record if not p.deleted] == [
            (p.id, p.number, p.html) for p in now
        ]
        assert [post.number for post in record] == sorted(post.number for post in record)
