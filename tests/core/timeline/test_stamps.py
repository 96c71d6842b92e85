from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from core.errors import DataError
from core.timeline import Frequency, Stamps, check_timezone, latest, parse_stamps
from core.timeline.clock import Clock

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def ticks(moment):
    return (moment - EPOCH) // timedelta(microseconds=1)


def test_instants_agree_with_the_standard_library():
    rng = np.random.default_rng(0)
    zones = [timezone(timedelta(minutes=m)) for m in (0, 330, -210, -30, 840)]
    moments = [
        (EPOCH + timedelta(milliseconds=int(rng.integers(-4e12, 4e12)))).astimezone(zones[i % 5])
        for i in range(200)
    ]
    stamps = parse_stamps([moment.isoformat() for moment in moments])
    assert stamps.instants(Clock()).tolist() == [ticks(moment) for moment in moments]
    assert parse_stamps(stamps.labels()).sort_keys().tolist() == stamps.sort_keys().tolist()


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("2014", "2014-01-01"),
        ("2014-02", "2014-02-01"),
        ("2014-02-03 00:00:00", "2014-02-03"),
        ("2014-02-03T10", "2014-02-03T10:00:00"),
        ("2014-02-03T10:15Z", "2014-02-03T10:15:00Z"),
        ("2014-02-03T10:15:00.25+0530", "2014-02-03T10:15:00.250+05:30"),
        ("2014-02-03T10:15:00.123456789-03", "2014-02-03T10:15:00.123456-03:00"),
    ],
)
def test_each_iso_form_is_read(text, label):
    assert parse_stamps([text]).labels() == [label]


@pytest.mark.parametrize(
    "bad",
    [
        *("now", "today", "NaT", "", "20140203", "2014-02-30", "2014-2-3", "03/02/2014", "٢٠١٤"),
        *("2014-02-03T25:00", "2014-02-03\n2014-02-04", " 2014-02-03", "2014-02-03Z", 7, None),
    ],
)
def test_a_bad_value_is_named_with_its_index(bad):
    with pytest.raises(DataError, match="at index 5 is not an ISO") as refusal:
        parse_stamps(["2014-02-03"] * 5 + [bad] + ["2014-02-03"] * 3)
    assert repr(bad) in str(refusal.value)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (["2014-02-03T10:00Z", "2014-02-03T11:00"], "index 1 .* both have a UTC offset"),
        (["2014-02-03T10:00+25:00"], "not an ISO"),
        ([1.0, "2"], "index 1 is text among numbers"),
        ([1.0, 2.0, float("nan")], "index 2 is not a finite"),
    ],
)
def test_mixtures_are_refused(values, words):
    with pytest.raises(DataError, match=words):
        parse_stamps(values)


@pytest.mark.parametrize(
    "values",
    [
        [],
        [1e9, 0.5],
        ["2014-02-03"],
        ["2014-02-03T10:00:00Z", "2014-02-03T11:00:00Z"],
        ["2014-02-03T10:00:00+01:00", "2014-06-03T10:00:00+02:00"],
    ],
)
def test_state_keeps_everything(values):
    assert Stamps.from_state(parse_stamps(values).state()).labels() == values


def test_the_latest_of_a_batch_goes_by_instant():
    batch = [["2014-02-03T12:00+05:30"], ["2014-02-03T09:00Z", "2014-02-01T09:00Z"], [], [3e9]]
    assert latest(map(parse_stamps, batch)) == "2014-02-03T09:00:00Z"
    assert latest([parse_stamps([1, 2])]) is None


@pytest.mark.parametrize("zone", ["America/New_York", "Australia/Lord_Howe", "Africa/Casablanca"])
def test_the_clock_agrees_with_zoneinfo_every_half_hour_of_a_year(zone):
    moments = [datetime(2019, 1, 1, tzinfo=UTC) + timedelta(minutes=30 * i) for i in range(17_520)]
    given, clock, info = np.array([ticks(m) for m in moments]), Clock.named(zone), ZoneInfo(zone)
    assert clock.wall(given).tolist() == [
        ticks(m.astimezone(info).replace(tzinfo=UTC)) for m in moments
    ]
    assert clock.instants(given).tolist() == [ticks(m.replace(tzinfo=info)) for m in moments]


@pytest.mark.parametrize("name", ["Mars/Olympus", "", "../etc/passwd", "Europe", "a\0b"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(DataError, match="IANA"):
        check_timezone(name)


@pytest.mark.parametrize(
    ("text", "canonical", "horizon"),
    [
        ("15T", "15min", 96),
        ("H", "h", 48),
        ("1d", "D", 28),
        ("B", "B", 20),
        ("w-mon", "W-MON", 13),
        ("M", "ME", 12),
        ("MS", "MS", 12),
        ("Q-DEC", "QE-DEC", 8),
        ("AS", "YS", 3),
    ],
)
def test_frequencies_old_and_new(text, canonical, horizon):
    assert (str(Frequency.parse(text)), Frequency.parse(text).default_horizon) == (
        canonical,
        horizon,
    )


@pytest.mark.parametrize("text", ["", "daily", "0D", "-1D", "ms", "5m", "D-MON", "W-JAN", "2B"])
def test_other_frequencies_are_refused(text):
    with pytest.raises(DataError, match="not a frequency"):
        Frequency.parse(text)
