from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from core.errors import DataError
from core.timeline import parse_stamps, prepare

DAYS = np.arange("2024-01-01", "2024-03-25", dtype="datetime64[D]")  # twelve weeks from a Monday
HOURS = np.arange("2024-01-01", "2024-01-29", dtype="datetime64[h]")
HOUR_OF_DAY = HOURS.astype(int) % 24
IS_WEEKDAY = np.is_busday(HOURS.astype("datetime64[D]"))


def series(ds, y=None, **options):
    ds = ds.astype(str).tolist() if isinstance(ds, np.ndarray) else ds
    return prepare(parse_stamps(ds), np.full(len(ds), 100.0) if y is None else y, **options)


@pytest.mark.parametrize(
    ("ds", "freq", "following"),
    [
        ("2024-02-27 2024-02-28", "D", "2024-02-29 2024-03-01"),
        ("2024-01-01 2024-02-08", "D", "2024-02-09 2024-02-10"),
        ("2024-01-01 2024-01-03 2024-01-05", "2D", "2024-01-07 2024-01-09"),
        ("2024-01-07 2024-01-14 2024-01-28", "W-SUN", "2024-02-04 2024-02-11"),
        ("2024-01-01 2024-01-15 2024-01-29", "2W-MON", "2024-02-12 2024-02-26"),
        (
            "2024-01-05 2024-01-12 2024-01-18 2024-01-26 2024-02-02 2024-02-09 2024-02-16",
            "W-FRI",
            "2024-02-23 2024-03-01",
        ),
        ("2023-10 2023-11 2023-12", "MS", "2024-01-01 2024-02-01"),
        ("2023-10-31 2023-11-30 2023-12-31", "ME", "2024-01-31 2024-02-29"),
        ("2023-08-31 2023-09-29 2023-10-31 2023-11-30 2023-12-29", "ME", "2024-01-31 2024-02-29"),
        ("2024-01-09 2024-02-13 2024-03-12 2024-04-09", "MS", "2024-05-09 2024-06-09"),
        (
            "2023-01-31 2023-02-28 2023-03-31 2023-04-30 2023-05-31 2023-06-30 2023-07-01",
            "ME",
            "2023-08-31 2023-09-30",
        ),
        (
            "2023-01 2023-02 2023-03 2023-04 2023-05 2023-06 2023-07-17",
            "MS",
            "2023-08-01 2023-09-01",
        ),
        ("2023-03 2023-08", "MS", "2023-09-01 2023-10-01"),
        ("2023-11-15 2023-12-15", "MS", "2024-01-15 2024-02-15"),
        ("2023-06-30 2023-09-30", "QE", "2023-12-31 2024-03-31"),
        ("2023-02-01 2023-05-01", "QS-FEB", "2023-08-01 2023-11-01"),
        ("2020 2021 2023", "YS", "2024-01-01 2025-01-01"),
        ("2024-01-01T09:03 2024-01-02T08:55 2024-01-03T09:20", "D", "2024-01-04 2024-01-05"),
        ("2024-03-30T00:00Z 2024-03-31T00:00Z 2024-03-31T23:00Z", "D", "2024-04-02 2024-04-03"),
        ("2024-01-01T10:15 2024-01-01T10:30", "15min", "2024-01-01T10:45:00 2024-01-01T11:00:00"),
        (
            "2024-01-01T09:59:58 2024-01-01T11:00:03 2024-01-01T12:00:01",
            "h",
            "2024-01-01T13:00:00 2024-01-01T14:00:00",
        ),
        (
            "2024-01-01T22:00+05:30 2024-01-01T23:00+05:30",
            "h",
            "2024-01-02T00:00:00+05:30 2024-01-02T01:00:00+05:30",
        ),
    ],
)
def test_the_frequency_is_found_and_continued_as_it_was_labelled(ds, freq, following):
    found = series(ds.split())
    x, labels = found.future(2)
    assert (found.axis.freq, labels) == (freq, following.split())
    assert x.tolist() == [found.end + 1, found.end + 2]
    assert found.axis.locate(parse_stamps(labels)).tolist() == x.tolist()


def test_order_does_not_matter():
    order = np.random.default_rng(0).permutation(len(DAYS))
    shuffled = series(DAYS[order], order.astype(float))
    assert shuffled.y.tolist() == shuffled.x.tolist() == order[shuffled.rows].tolist()
    assert shuffled.labels() == DAYS.astype(str).tolist()
    assert shuffled.axis.seasons == (7, 365.25)


@pytest.mark.parametrize(
    ("ds", "options", "words"),
    [
        ("2024-01-01 2024-01-02 2024-01-02", {}, "2024-01-02 appears twice"),
        ("2024-01-01 2024-01-02", {"freq": "MS"}, "2024-01-01 and 2024-01-02 fall in the same"),
        ("2024-01-06 2024-01-07", {"freq": "B"}, "weekend"),
        ("1024-01-01 2024-01-01", {"freq": "s"}, "limit is 1,000,000"),
        ("2024-01-01T00 2024-01-01T01", {"end": "9999-01-01"}, "limit is 1,000,000"),
        ("2024-01-01 2024-01-02", {"end": "2023-01-01"}, "give a later end"),
        ("2024-01-01 2024-01-02", {"end": 3.0}, "the way the series' ds are written"),
    ],
)
def test_what_cannot_be_placed_is_refused(ds, options, words):
    with pytest.raises(DataError, match=words):
        series(ds.split(), **options)


def test_business_days_skip_weekends_and_keep_a_holiday_as_a_gap():
    found = series(np.delete(DAYS[np.is_busday(DAYS)], 10))
    assert (found.axis.freq, found.axis.seasons[0]) == ("B", 5)
    assert found.x[9:11].tolist() == [9, 11]
    assert found.future(6)[1][::5] == ["2024-03-25", "2024-04-01"]
    assert found.axis.locate(parse_stamps(["2024-01-06", "2023-12-29"])).tolist() == [4.5, -1]


def test_one_weekend_shows_business_days():
    assert series(DAYS[:12][np.is_busday(DAYS[:12])]).axis.freq == "B"


def test_freq_b_leaves_out_weekend_rows():
    found = series(DAYS, np.arange(84.0), freq="B")
    assert found.y[:6].tolist() == [0, 1, 2, 3, 4, 7]
    assert "Weekend rows were left out" in found.notes[0]


@pytest.mark.parametrize("saturday", ["2023-12-30", "2024-02-03", "2024-03-23"])
def test_one_special_saturday_does_not_open_the_others(saturday):
    found = series(np.append(DAYS[np.is_busday(DAYS)], np.datetime64(saturday)))
    assert (found.axis.freq, len(found.y), found.future(1)[1]) == ("B", 60, ["2024-03-25"])
    assert found.notes[1] == "Stray rows on those days were left out: 1."


def test_a_stray_day_of_hours_is_left_out_with_its_offsets():
    hours = np.arange("2024-01-01", "2024-04-06", dtype="datetime64[h]")
    days = hours.astype("datetime64[D]")
    regular = series(hours[np.is_busday(days)], timezone="Europe/Berlin")
    found = series(hours[np.is_busday(days) | (days == DAYS[33])], timezone="Europe/Berlin")
    assert found.labels() == regular.labels()


def test_a_series_that_has_begun_to_keep_saturdays_goes_on_with_them():
    days = np.arange("2023-01-02", "2024-03-25", dtype="datetime64[D]")
    found = series(np.append(days[np.is_busday(days)], days[[-9, -2]]))
    assert found.future(7)[1][-2:] == ["2024-03-30", "2024-04-01"]


def test_opening_hours_are_kept():
    found = series(HOURS[IS_WEEKDAY & (HOUR_OF_DAY >= 9) & (HOUR_OF_DAY < 17)])
    assert found.axis.seasons[:2] == (8, 40)
    assert found.future(9)[1][::8] == ["2024-01-29T09:00:00", "2024-01-30T09:00:00"]


def test_shorter_hours_at_the_weekend_are_kept():
    found = series(HOURS[(HOUR_OF_DAY >= 9) & (np.where(IS_WEEKDAY, 17, 12) > HOUR_OF_DAY)])
    assert found.axis.seasons[0] == 46
    assert found.future(44)[1][-2:] == ["2024-02-03T11:00:00", "2024-02-04T09:00:00"]


@pytest.mark.parametrize("times", [DAYS, DAYS[:28], HOURS], ids=["days", "four weeks", "hours"])
@pytest.mark.parametrize("rate", [0.2, 1, 2.5])
def test_a_sparse_count_series_is_seldom_taken_for_a_closed_one(times, rate):
    squeezed = 0
    for seed in range(40):
        y = np.random.default_rng(seed).poisson(rate, len(times)).astype(float)
        y[[0, 1, -1]] = 1
        found = series(times[y > 0], y[y > 0])
        squeezed += found.y.tolist() != y.tolist()
    assert squeezed <= 1


@pytest.mark.parametrize(
    ("usual", "first", "absent", "filled"),
    [
        (3, 1, "auto", True),
        (3, 0, "auto", False),
        (2.5, 1, "auto", False),
        (400, 400, "auto", False),
        (400, 1, "auto", False),
        (400, 400, "zero", True),
        (3, 1, "unknown", False),
    ],
)
def test_what_a_missing_row_means(usual, first, absent, filled):
    y = np.full(83, float(usual))
    y[0] = first
    found = series(np.delete(DAYS, 40), y, absent=absent)
    assert (found.y[found.rows < 0].tolist(), len(found.x)) == ([0] * filled, 83 + filled)
    assert f"as {'zero' if filled else 'unknown'}, the first on 2024-02-10" in found.notes[0]


def test_a_null_is_unknown_even_where_a_missing_row_is_zero():
    found = series(DAYS[[0, 1, 3, 4]], np.array([1, np.nan, 2, 1]))
    assert (found.x.tolist(), found.y.tolist()) == ([0, 2, 3, 4], [1, 0, 2, 1])


@pytest.mark.parametrize(("level", "first"), [(2, "2024-04-04"), (400, "2024-03-25")])
def test_only_a_quiet_series_runs_on_to_the_end_of_its_batch(level, first):
    found = series(DAYS, np.full(84, float(level)), batch_end="2024-04-03")
    assert found.future(1)[1] == [first]
    assert len(found.y) == (94 if level == 2 else 84)


def test_end_cuts_or_extends():
    assert series(DAYS, end="2024-01-31").labels()[-1] == "2024-01-31"
    assert series(DAYS, end="2024-04-30").future(1)[1] == ["2024-05-01"]
    assert series(HOURS, end="2024-01-10").future(1)[1] == ["2024-01-11T00:00:00"]


@pytest.mark.parametrize("zone", ["America/New_York", "Australia/Lord_Howe"])
@pytest.mark.parametrize("change", ["2024-03-10", "2024-04-07", "2024-10-06", "2024-11-03"])
@pytest.mark.parametrize("minutes", [15, 30])
@pytest.mark.parametrize("written", ["offsets", "utc", "local"])
def test_labels_follow_the_clock_wherever_the_series_ends(zone, change, minutes, written):
    start = datetime.fromisoformat(change).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    moments = [start + timedelta(minutes=minutes * i) for i in range(-8, 40)]
    local = [moment.astimezone(ZoneInfo(zone)).isoformat() for moment in moments]
    ds = {
        "offsets": local,
        "utc": [moment.isoformat() for moment in moments],
        "local": [text[:19] for text in local],
    }[written]
    for count in range(4, 30):
        found = series(ds[:count], timezone=zone)
        x, labels = found.future(12)
        assert sorted(found.labels()) == sorted(local[:count])
        assert labels == local[count : count + 12]
        assert (np.diff([*found.x, *x]) >= 0).all()


def test_the_day_stays_24_steps_long_over_a_clock_change():
    utc = np.arange("2024-03-08T05", "2024-03-13T04", dtype="datetime64[h]")
    found = series([f"{t}:00Z" for t in utc], np.ones(len(utc)), timezone="America/New_York")
    assert [int(label[11:13]) for label in found.labels()] == (found.x % 24).tolist()
    assert (found.y.min(), found.notes) == (1, [])


def test_offsets_alone_are_kept_in_the_labels():
    ds = ["2024-10-27T01:00:00+02:00", "2024-10-27T02:00:00+02:00", "2024-10-27T02:00:00+01:00"]
    found = series(ds)
    assert (found.labels(), found.x.tolist()) == (ds, [0, 1, 1])
    assert found.future(1)[1] == ["2024-10-27T03:00:00+01:00"]


def test_midnights_are_days_in_any_zone():
    found = series(["2024-01-01T00:00Z", "2024-01-02T00:00Z"], timezone="America/New_York")
    assert found.labels() == ["2024-01-01", "2024-01-02"]


def test_numbers_may_repeat_and_go_on_by_their_usual_spacing():
    found = series([1e9 + 4, 1e9, 1e9 + 2, 1e9 + 2, 1e9 + 10], np.array([3.0, 0, 2, 1, 4]))
    assert found.y.tolist() == [0, 1, 2, 3, 4]
    assert found.future(2)[1] == [1e9 + 12, 1e9 + 14]
    assert (found.axis.freq, found.axis.seasons) == (None, ())


@pytest.mark.parametrize(("minutes", "jitter"), [(3, 2), (5, 50), (12, 10), (60, 600)])
def test_a_jittery_logger_keeps_its_step(minutes, jitter):
    rng = np.random.default_rng(0)
    steps = np.flatnonzero(rng.random(200) < 0.8)
    seconds = steps * minutes * 60 + rng.integers(-jitter, jitter + 1, len(steps))
    assert series(np.datetime64("2024-01-01T00:00:00") + seconds).axis.step_seconds == minutes * 60


@pytest.mark.parametrize(
    ("ds", "end", "following"),
    [
        (DAYS, "2024-02", "2024-03-01"),
        (HOURS, "2024-01", "2024-02-01T00:00:00"),
        (np.arange("2022-01", "2024-06", dtype="datetime64[M]"), "2023", "2024-01-01"),
    ],
)
def test_a_month_or_a_year_as_end_stands_for_all_of_it(ds, end, following):
    assert series(ds, end=end).future(1)[1] == [following]


def test_business_months_are_months():
    ds = ["2023-08-31", "2023-09-29", "2023-10-31"]
    assert series(ds, freq="BME").future(1)[1] == ["2023-11-30"]


def test_numbers_go_on_without_rounding_errors():
    assert series([0.1 * i for i in range(60)]).future(3)[1] == [6.0, 6.1, 6.2]


@pytest.mark.parametrize(
    ("ds", "noted"),
    [
        ([20240131, 20240201], True),
        ([202312, 202401], True),
        ([2023, 2024], False),
        ([20240131, 20240132], False),
    ],
)
def test_numbers_that_spell_dates_get_a_note(ds, noted):
    assert bool(series(ds).notes) == noted
