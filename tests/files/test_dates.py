from datetime import datetime, timedelta

import pytest

from core.errors import DataError

MOMENTS = [datetime(2024, 4, 28, 11, 5, 7) + timedelta(hours=25 * n) for n in range(40)]


def table(cells, name="date"):
    return f"{name},y\n" + "".join(f'"{cell}",1\n' for cell in cells)


def labels(reading):
    return reading.items[0].stamps.labels()


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y/%m/%d", "%d/%m/%Y", "%-m/%-d/%Y", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%y"),
        *("%d %b %Y", "%d-%b-%y", "%B %-d, %Y", "%A, %B %d, %Y", "%Y%m%d", "%Y년 %-m월 %-d일"),
        *("%d/%m/%Y %H:%M:%S", "%-m/%-d/%Y %-I:%M:%S %p", "%Y-%m-%dT%H:%M:%S.%f0"),
        *("%Y%m%d00", "%Y%m%d%H%M%S", "%Y%m%dT%H%M%S", "%a %b %e %H:%M:%S %Y", "%d/%b/%Y:%H:%M:%S"),
        *("%b %-d, %Y @ %H:%M:%S.000", "%b %-d, %Y, %-I:%M:%S\u202f%p", "%B %-dth, %Y"),
    ],
)
def test_each_spelling_gives_the_same_times(read, pattern):
    expected = [m.isoformat() if "%S" in pattern else str(m.date()) for m in MOMENTS]
    assert labels(read(table(moment.strftime(pattern) for moment in MOMENTS))) == expected


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("month", "09-Nov|09-Dec|10-Jan", "2009-11-01|2009-12-01|2010-01-01"),
        ("month", "May-09|Jun-09", "2009-05-01|2009-06-01"),
        ("month", "May 2009|June 2009", "2009-05-01|2009-06-01"),
        ("month", "202312|202401", "2023-12-01|2024-01-01"),
        ("when", "2023Q4|2024Q1", "2023-10-01|2024-01-01"),
        ("when", "2024-W01|2025-W01", "2024-01-01|2024-12-30"),
        ("week", "202402|202403", "2024-01-08|2024-01-15"),
        ("Year week", "2024-02|2024-03", "2024-01-08|2024-01-15"),
        ("when", "2024W9|2024W10", "2024-02-26|2024-03-04"),
        ("week", "2024-01-08 - 2024-01-14|2024-01-15 - 2024-01-21", "2024-01-08|2024-01-15"),
        ("week", "2024-01-08/2024-01-14|2024-01-15/2024-01-21", "2024-01-08|2024-01-15"),
        ("TIME_PERIOD", "2023M12|2024M01", "2023-12-01|2024-01-01"),
        ("yearMonth", "202312|202401", "2023-12-01|2024-01-01"),
        ("date", "31 Aug 2024|1 Sept 2024", "2024-08-31|2024-09-01"),
        ("date", "1/13/2024 12 AM|1/13/2024 1 PM", "2024-01-13T00:00:00|2024-01-13T13:00:00"),
        ("ds", "1704067200000|1704070800000", "2024-01-01T00:00:00Z|2024-01-01T01:00:00Z"),
        ("created_utc", "1704067201.0", "2024-01-01T00:00:01Z"),
        ("time", "1704067201000000000", "2024-01-01T00:00:01Z"),
        ("date", "20231231.0|20240101.0", "2023-12-31|2024-01-01"),
        ("year", "2023|2024", "2023-01-01|2024-01-01"),
        ("date", "45292|45293", "2024-01-01|2024-01-02"),
        ("timestamp", "1704067200|1704070800", "2024-01-01T00:00:00Z|2024-01-01T01:00:00Z"),
        ("timestamp", "1704067200250", "2024-01-01T00:00:00.250Z"),
        ("when", "2024-01-01 10:00 UTC", "2024-01-01T10:00:00Z"),
        ("when", "2024-01-01|2024-01-01 01:00", "2024-01-01T00:00:00|2024-01-01T01:00:00"),
        ("when", "2024-01-01 10:00-0330", "2024-01-01T10:00:00-03:30"),
        (
            "when",
            "2024-03-01T10:00Z|2024-04-01T10:00+01",
            "2024-03-01T10:00:00Z|2024-04-01T10:00:00+01:00",
        ),
    ],
)
def test_other_periods_and_clocks(read, name, cells, expected):
    assert labels(read(table(cells.split("|"), name))) == expected.split("|")


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("Date,Time", "13/01/2024,09:00|13/01/2024,10:00", "2024-01-13T09:00|2024-01-13T10:00"),
        ("date,hour", "20240113,9|20240113,10", "2024-01-13T09:00|2024-01-13T10:00"),
        ("year,month,day,hour", "2024,1,2,9|2024,1,2,10", "2024-01-02T09:00|2024-01-02T10:00"),
        ("Year,Quarter", "2023,Q4|2024,Q1", "2023-10-01|2024-01-01"),
        ("Year,Qtr", "2023,4|2024,1", "2023-10-01|2024-01-01"),
        ("year,week", "2023,52|2024,1", "2023-12-25|2024-01-01"),
        ("Day,Time on site", "2024-01-13,00:02:31|2024-01-14,00:01:05", "2024-01-13|2024-01-14"),
        ("Ends,Starts", "2024-01-07,2024-01-01|2024-01-14,2024-01-08", "2024-01-01|2024-01-08"),
        ("# Start date: 20240131\nNth day", "0000|0001", "2024-01-31|2024-02-01"),
    ],
)
def test_the_parts_of_a_time_are_joined_and_nothing_else(read, header, rows, expected):
    reading = read(f"{header},y\n" + "".join(f"{row},1\n" for row in rows.split("|")))
    assert [label[:16] for label in labels(reading)] == expected.split("|")


def test_a_word_among_unix_times_is_no_crash(read):
    reading = read("y,timestamp\n1,1704067200\n2,1704070800\n3,Total\n")
    assert reading.report["skipped_rows"] == ["a row without a date: 3, Total"]


def test_the_reported_format_can_be_given_back(read):
    content = table(["2023Q4", "2024Q1"])
    name = read(content).report["date_format"]
    assert labels(read(content, date_format=name)) == ["2023-10-01", "2024-01-01"]


def test_an_unclear_order_is_never_guessed(read):
    content = table(["01/01/2024", "01/02/2024", "01/03/2024"])
    with pytest.raises(
        DataError, match=r"row 3, .*'01/02/2024'.* date_order=dmy or date_order=mdy"
    ):
        read(content)
    assert labels(read(content, date_order="dmy"))[1] == "2024-02-01"
    assert labels(read(content, date_order="mdy"))[1] == "2024-01-02"


def test_one_day_above_12_settles_the_order_however_far_down(read):
    hours = [datetime(2024, 3, 1) + timedelta(minutes=5 * n) for n in range(12 * 288 + 1)]
    assert labels(read(table(f"{t:%d/%m/%Y %H:%M}" for t in hours)))[0] == "2024-03-01T00:00:00"


@pytest.mark.parametrize(
    ("cells", "options", "words"),
    [
        ("13/01/2024|14/01/2024|01/15/2024", {}, "row 4, column 'date': '01/15/2024'"),
        ("13/01/2024|14/01/24", {}, "row 3, column 'date': '14/01/24'"),
        ("01/11/23|01/12/23|01/01/24", {}, "date_order=ymd or date_order=dmy or date_order=mdy"),
        ("09-Jan|10-Jan|11-Jan", {}, "may be a day without its year"),
        ("2024-01-01T10:00Z|2024-01-01T11:00Z|2024-01-01T12:00", {}, "row 4"),
        ("2024-01-01|2024-01-02", {"date_format": "%d/%m"}, "has no year"),
        ("2024-01-01|2024-01-02", {"date_format": "%Y-%Q"}, "not a strptime pattern"),
        ("13 janv. 2024|14 janv. 2024", {}, "not a date that can be read"),
    ],
)
def test_dates_that_cannot_be_trusted_are_refused(read, cells, options, words):
    with pytest.raises(DataError, match=words):
        read(table(cells.split("|")), **options)
