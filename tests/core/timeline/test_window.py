from collections import Counter
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from core.errors import DataError
from core.timeline import Window, parse_stamps

STARTS = {
    "D": lambda day: day,
    "W": lambda day: day - timedelta(day.weekday()),
    "W-SUN": lambda day: day - timedelta((day.weekday() + 1) % 7),
    "MS": lambda day: day.replace(day=1),
    "QE": lambda day: day.replace(month=(day.month - 1) // 3 * 3 + 1, day=1),
}


def between(start, end, freq="D", timezone=None):
    return Window.spanning([], freq, timezone, start=start, end=end)


@pytest.mark.parametrize("zone", ["UTC", "Asia/Kolkata", "Europe/Paris", "America/Santiago"])
@pytest.mark.parametrize("freq", STARTS)
def test_counts_agree_with_a_plain_loop(zone, freq):
    seconds = np.random.default_rng(0).integers(0, 400 * 86_400, 5_000).tolist()
    moments = [datetime(2023, 2, 11, tzinfo=UTC) + timedelta(seconds=s) for s in seconds]
    expected = Counter(str(STARTS[freq](m.astimezone(ZoneInfo(zone)).date())) for m in moments)
    events = parse_stamps([moment.isoformat() for moment in moments])
    window = Window.spanning([events], freq, zone)
    assert dict(zip(window.labels(), window.count(events), strict=True)) == expected
    assert np.floor(window.positions(events)).tolist() == window.steps(events).tolist()


def test_the_end_is_outside():
    window = between("2024-01-01", "2024-01-03")
    events = parse_stamps(["2023-12-31T12:00", "2024-01-01", "2024-01-02T18:00", "2024-01-03"])
    assert window.positions(events).tolist() == [-0.5, 0, 1.75, 2]
    assert window.count(events).tolist() == [1, 1]


def test_the_last_microsecond_of_a_long_window_is_inside():
    window = between("1500-01-01", "2500-01-01")
    assert window.positions(parse_stamps(["2499-12-31T23:59:59.999999"]))[0] < window.size


def test_widths_follow_the_clock_and_the_calendar():
    days = between("2024-03-30", "2024-04-01T06:00", "D", "Europe/Paris")
    assert (days.widths / 3600).tolist() == [24, 23, 6]
    assert (between("2024-01-01", "2024-03-01", "MS").widths / 86_400).tolist() == [31, 29]


def test_a_repeated_hour_is_two_steps():
    window = between("2024-10-27T02:00", "2024-10-27T03:00", "h", "Europe/Paris")
    assert window.labels() == ["2024-10-27T02:00:00+02:00", "2024-10-27T02:00:00+01:00"]


def test_a_day_without_a_midnight_can_start_a_window():
    window = between("2023-09-03", "2023-09-05", "D", "America/Santiago")
    assert window.labels() == ["2023-09-03", "2023-09-04"]
    assert (window.widths / 3600).tolist() == [23, 24]


def test_a_stored_window_can_be_extended_and_moved():
    window = Window.from_state(between("2024-01-01", "2024-03-01", "MS", "Asia/Tokyo").state())
    assert window.extended(1).labels() == ["2024-01-01", "2024-02-01", "2024-03-01"]
    assert window.starting_at("2024-07-01") == between(
        "2024-07-01", "2024-09-01", "MS", "Asia/Tokyo"
    )


@pytest.mark.parametrize(
    ("last", "end"),
    [("2024-10-27", "2024-10-27T23:00:00Z"), ("2024-10-27T14:10", "2024-10-27T14:00:00Z")],
)
def test_a_window_is_cut_after_the_last_date_or_hour_even_if_that_day_is_long(last, end):
    events = [parse_stamps(["2024-10-02", last]), parse_stamps([])]
    assert Window.spanning(events, "MS", "Europe/Paris").cut_after(events).bounds()[1] == end


def test_the_offset_of_start_sets_the_clock():
    window = between("2024-01-01T00:00+05:30", "2024-01-03")
    assert window.labels() == ["2024-01-01", "2024-01-02"]
    assert window.count(parse_stamps(["2024-01-01T19:00Z"])).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": "2024-01-02", "end": "2024-01-01"}, "put end after start"),
        ({"start": "1000-01-01", "end": "9000-01-01", "freq": "s"}, "limit is 1,000,000"),
        ({"start": "2024-01-01", "end": "2024-02-01", "freq": "B"}, "use freq D"),
        ({}, "give start and end"),
    ],
)
def test_an_unusable_window_is_refused(options, words):
    with pytest.raises(DataError, match=words):
        Window.spanning([parse_stamps([])], **options)
