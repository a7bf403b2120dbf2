from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.forums.parse.dates import read_times

NOW = datetime(2026, 3, 4, 0, 30)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("« on: March 02, 2026, 06:04:09 pm »", "2026-03-02 18:04:09"),
        ("Mar 02, 2026, 12:04 AM", "2026-03-02 00:04"),
        ("Mon Mar 02, 2026 12:04\xa0p.m.", "2026-03-02 12:04"),
        ("Fri, 13 October 2017, 21:58:50", "2017-10-13 21:58:50"),
        ("2nd April 2025, 13:59", "2025-04-02 13:59"),
        ("mar. 7 juil. 2020 09:01", "2020-07-07 09:01"),
        ("11. Dez 2024, 21:06", "2024-12-11 21:06"),
        ("04.03.2011, 14:27", "2011-03-04 14:27"),
        ("11-29-2024, 09:03 AM", "2024-11-29 09:03"),
        ("2024-02-03, 09:03:04", "2024-02-03 09:03:04"),
        ("Today at 12:20:45 am", "2026-03-04 00:20:45"),
        ("Yesterday, 11:10 PM", "2026-03-03 23:10"),
        ("45 minutes ago", "2026-03-03 23:45"),
        ("3 weeks ago", None),
        ("February 30, 2026, 10:00", None),
        ("March 02, 2026", None),
    ],
)
def test_dates_as_forums_write_them(text, expected):
    assert read_times([text], NOW) == [expected and datetime.fromisoformat(expected)]


def test_today_has_no_date_without_a_clock():
    assert read_times(["Today at 10:00"]) == [None]


@pytest.mark.parametrize("day_first", [True, False])
@pytest.mark.parametrize(
    ("texts", "now"),
    [
        (["02-03-2026 10:00", "13-03-2026 10:00"], None),
        (["02-03-2026 10:00", "03-03-2026 10:00"], None),
        (["03/02/2026 10:00", "03/04/2026 10:00"], None),
        (["02-03-2026 10:00"], NOW),
    ],
)
def test_the_page_settles_which_figure_is_the_month(texts, now, day_first):
    assert read_times(texts, now, day_first=day_first)[0] == datetime(2026, 3, 2, 10)


FORMS = ["%B %d, %Y, %I:%M %p", "%a %b %d, %Y %H:%M", "%d %B %Y, %H:%M", "%d.%m.%Y %H:%M", "%Y-%m-%d, %H:%M"]


@given(st.datetimes(datetime(1995, 1, 1), datetime(2099, 1, 1)), st.sampled_from(FORMS))
def test_a_written_time_reads_back(moment, form):
    assert read_times([moment.strftime(form)]) == [moment.replace(second=0, microsecond=0)]


@given(
    st.lists(st.sampled_from([*"0123456789:-./, ²٣", "pm", "May", "today", "0000", "9999", "23:59", "a minute ago"]))
)
def test_nonsense_is_a_time_or_none(parts):
    for now in (None, NOW, datetime.min):
        (time,) = read_times(["".join(parts)], now)
        assert time is None or time.tzinfo is None
