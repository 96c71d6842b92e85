from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from core.errors import DataError
from tests.files.samples import POSTS, counts, events, values

START = datetime(2024, 3, 1, tzinfo=UTC)


def questions(days, count=3_000):
    """Rows of a Data Explorer export, in no order, with each one's time and tags."""
    rng = np.random.default_rng(0)
    times = [START + timedelta(seconds=int(s)) for s in rng.integers(0, days * 86_400, count)]
    tags = [
        rng.choice(["c#", "r", "go"], 1 + n % 2, False, [0.8, 0.19, 0.01]) for n in range(count)
    ]
    lines = [
        f"{n},{time:%Y-%m-%d %H:%M:%S},{n % 7},<{'><'.join(own)}>\n"
        for n, (time, own) in enumerate(zip(times, tags, strict=True))
    ]
    return "Id,CreationDate,Score,Tags\n" + "".join(lines), times, tags


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Asia/Kolkata"])
def test_counts_agree_with_a_plain_loop(read, zone):
    content, times, tags = questions(days=40)
    days = [str(time.astimezone(ZoneInfo(zone)).date()) for time in times]
    expected = Counter((tag, day) for day, own in zip(days, tags, strict=True) for tag in own)
    reading = read(content, timezone=zone, file_timezone="UTC", end=max(days))
    assert values(reading) == {
        tag: {day: expected[tag, day] for day in set(days)} for tag in ("c#", "r", "go")
    }
    assert 0 in counts(reading)["go"]


@pytest.mark.parametrize(
    ("days", "options", "last", "noted"),
    [
        (10, {}, "2024-03-10", False),
        (10.4, {}, "2024-03-10", True),
        (10.4, {"end": "2024-03-11"}, "2024-03-11", False),
        (10, {"end": "2024-03-20"}, "2024-03-20", False),
        (10.4, {"until": "2024-03-05"}, "2024-03-04", False),
        (20, {"freq": "W"}, "2024-03-11", True),
        (20, {"freq": "W", "until": "2024-03-13"}, "2024-03-04", True),
        (70, {"freq": "ME"}, "2024-04-30", True),
        (2, {"freq": "h", "end": "2024-03-01"}, "2024-03-01T23:00:00", False),
    ],
)
def test_an_unfinished_period_is_no_collapse(read, days, options, last, noted):
    series = read(questions(days)[0], **options).items[0]
    assert series.stamps.labels()[-1] == last
    assert any("stops before its end" in note for note in series.notes) == noted


def test_a_log_of_dates_alone_covers_its_last_day(read):
    content = "date,kind\n2024-01-01,a\n2024-01-01,a\n2024-01-01,b\n2024-01-03,a\n"
    assert counts(read(content)) == {"a": [2, 0, 1], "b": [1, 0, 0]}


def test_a_log_of_users_is_one_series(read):
    content = "user,timestamp\n7,2024-01-01T10:00:01Z\n8,2024-01-02T23:59:59Z\n"
    assert counts(read(content)) == {"events": [1, 1]}


@pytest.mark.parametrize(
    "cells", [("a|b", "a"), ("a, b", "a"), ("{a,b}", "{a}"), ("['a', 'b']", "['a']")]
)
def test_a_list_of_tags_may_be_written_in_other_ways(read, cells):
    content = 'date,tags\n2024-01-01,"{}"\n2024-01-02,"{}"\n'.format(*cells)
    assert counts(read(content)) == {"a": [1, 1], "b": [1, 0]}


@pytest.mark.parametrize(("header", "cells"), [("weight", "70"), ("customer,total", "ann,70")])
def test_uneven_rows_may_be_events_or_readings(read, header, cells):
    times = ("01 07:01:09", "02 09:13:00", "05 08:27:41", "06 06:02:03")
    content = f"time,{header}\n" + "".join(f"2024-01-{time},{cells}\n" for time in times)
    with pytest.raises(DataError, match=r"layout=log .* layout=table"):
        read(content)
    assert counts(read(content, layout="log", end="2024-01-06")) == {"events": [1, 1, 0, 0, 1, 1]}
    assert list(counts(read(content, layout="table")).values()) == [[70] * 4]


def test_a_column_can_be_added_up(read):
    content = "at;shop;paid\n2024-01-01;a;1,5\n2024-01-02;b;4\n\n2024-01-01;a;2\n2024-01-02;a;\n"
    reading = read(content, layout="log", value_columns="paid")
    assert counts(reading) == {"a": [3.5, 0], "b": [0, 4]}
    assert reading.report["notes"] == ["Rows without a value add nothing: 1."]


def test_tags_are_picked_by_name_or_size(read):
    content = questions(days=5)[0]
    assert list(counts(read(content, top=2))) == ["c#", "r"]
    assert list(counts(read(content, tags="go,c#"))) == ["go", "c#"]
    with pytest.raises(DataError, match="did you mean 'c#'"):
        read(content, tags="c##")


def test_too_many_values_are_refused_before_they_are_counted(read):
    content = "when,tag\n" + "".join(
        f"{2020 + n % 2}-01-01 00:00:{n % 60:02},t{n}\n" for n in range(99)
    )
    with pytest.raises(DataError, match=r"more than 20,000,000 values .* set top"):
        read(content, freq="min")


@pytest.mark.parametrize(
    ("posts", "expected"),
    [
        (None, {"c#": [1, 0, 1], ".net": [1, 0, 0], "c++": [0, 0, 1]}),
        ("answers", {"c#": [1, 1, 0], ".net": [0, 1, 0], "c++": [1, 0, 0]}),
    ],
)
def test_a_dump_is_counted_by_tag(read, posts, expected):
    assert counts(read(POSTS, posts=posts, end="2024-01-03")) == expected


def test_a_dump_gives_each_users_events(read_users):
    reading = read_users(POSTS)
    assert events(reading) == {
        "7": ["2024-01-01T08:00:00Z", "2024-01-02T10:00:00Z"],
        "5": ["2024-01-01T09:00:00.123Z"],
    }
    assert reading.report["notes"] == ["Left out rows that name no user: 2."]
    assert events(read_users(POSTS, tags="c++")) == {"7": ["2024-01-01T08:00:00Z"]}
    assert events(read_users(POSTS, since="2024-01-02")) == {"7": ["2024-01-02T10:00:00Z"]}
    assert list(events(read_users(POSTS, posts="questions"))) == ["5"]


@pytest.mark.parametrize("header", ["user,timestamp\n", "who,when\n", ""])
def test_users_are_found_by_name_or_as_the_only_other_column(read_users, header):
    content = header + "007,2024-01-01 10:00\nann,2024-01-02 11:00\nbo,2024-01-03 12:00\n"
    assert list(events(read_users(content))) == ["007", "ann", "bo"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("date,user,count\n2024-01-01,7,3\n", "the rows hold counts"),
        ("date,a,b\n2024-01-01,x,y\n", "set user_column"),
        ("timestamp,user\n2024-01-01,\n", "no row names a user"),
    ],
)
def test_what_is_not_a_log_of_users_is_refused(read_users, content, words):
    with pytest.raises(DataError, match=words):
        read_users(content)
