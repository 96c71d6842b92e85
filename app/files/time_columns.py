"""Which column holds the rows' times, or which few hold their parts."""

import re

from app.files.cells import (
    CLOCK_NAMES,
    HOUR_NAMES,
    NUMERIC_TIME_NAMES,
    QUARTER_NAMES,
    TIME_NAMES,
    WEEK_NAMES,
    Content,
)
from app.files.header import Column, Header, listed, named
from app.files.numeric_dates import day_pattern, numeric_format
from core.errors import DataError

_TIME_WORD = re.compile("date|time|epoch|unix|utc|creat|month|week")
_START_WORD = re.compile("start|begin|^from")


def time_columns(header: Header, given: str | None) -> list[Column]:
    """The dates' column or columns, and then that of the times of day if those stand apart."""
    dates = [header.column(given, "time_column")] if given else _date_columns(header.columns)
    last = dates[-1]
    if not _holds_days(dates) or any(":" in cell for cell in last.sample):
        return dates
    others = [column for column in header.columns if column not in dates]
    return dates + [column for column in others if _is_clock(column, last)][:1]


def _date_columns(columns: list[Column]) -> list[Column]:
    dates = [c for c in columns if c.content is Content.DATE or day_pattern(c.filled)]
    if likeliest := named(dates, TIME_NAMES):
        return [likeliest]
    starts = [column for column in dates if _START_WORD.search(column.bare_name)]
    if len(starts or dates) > 1:
        raise DataError(f"several columns hold dates; set time_column: {listed(dates)}")
    filled = [column for column in columns if column.content is not Content.EMPTY]
    if found := starts or dates or _parts(filled):
        return found
    if likeliest := named(filled, (*TIME_NAMES, *NUMERIC_TIME_NAMES)):
        return [likeliest]
    if stamps := list(filter(_holds_stamps, filled)):
        return stamps[:1]
    raise DataError(
        "no column holds dates with their year; set time_column and date_format, or separator, "
        f"or layout=rows if each row is a series: {listed(columns)}"
    )


def _parts(columns: list[Column]) -> list[Column]:
    year, month, day = (named(columns, [part]) for part in ("year", "month", "day"))
    if year is None:
        return []
    if month and day:
        return [year, month, day]
    if part := named(columns, WEEK_NAMES) or month or named(columns, QUARTER_NAMES):
        return [part] if year.filled[0] in part.filled[0] else [year, part]
    if part := day or named(columns, ["period"]):
        raise DataError(f"the dates are split over {year.name!r} and {part.name!r}; join them")
    return []


def _holds_stamps(column: Column) -> bool:
    """As `created_utc` or `yearMonth` do, and `response_time` does not."""
    hinted = _TIME_WORD.search(column.bare_name) or not (column.heading or column.place)
    if not hinted or column.content is not Content.NUMBER:
        return False
    is_week = column.bare_name.endswith(WEEK_NAMES) and len(column.filled[0]) == len("202401")
    return is_week or numeric_format(column) not in ("number", "excel", "%Y")


def _holds_days(dates: list[Column]) -> bool:
    first = dates[0]
    return len(dates) == 3 or first.content is Content.DATE or day_pattern(first.filled) == "%Y%m%d"


def _is_clock(column: Column, days: Column) -> bool:
    """A duration such as 00:02:31 looks like a time of day, but has one row for each date."""
    if column.content is Content.NUMBER:
        return column.bare_name in HOUR_NAMES and len(set(days.filled)) < len(days.filled)
    tells_apart = column.place == days.place + 1 and len(set(days.filled)) < len(days.filled)
    is_named = not column.heading or column.bare_name in CLOCK_NAMES
    return column.content is Content.TIME_OF_DAY and (is_named or tells_apart)
