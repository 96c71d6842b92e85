"""Which column holds the rows' times, or which few hold their parts."""

from app.files.cells import NUMERIC_TIME_NAMES, TIME_NAMES, Content
from app.files.dates import looks_compact
from app.files.header import Column, Header, listed, named
from core.errors import DataError


def time_columns(header: Header, given: str | None) -> list[Column]:
    """The dates' column or columns, and then that of the times of day if those stand apart."""
    dates = [header.column(given, "time_column")] if given else _date_columns(header.columns)
    hours = [c for c in header.columns if c.content is Content.TIME_OF_DAY and c not in dates]
    apart = len(hours) == 1 and not any(":" in cell for cell in dates[0].sample)
    return dates + hours if apart else dates


def _date_columns(columns: list[Column]) -> list[Column]:
    dates = [c for c in columns if c.content is Content.DATE or looks_compact(c)]
    if likeliest := named(dates, TIME_NAMES):
        return [likeliest]
    if len(dates) > 1:
        raise DataError(f"several columns hold dates; set time_column: {listed(dates)}")
    if dates:
        return dates
    filled = [column for column in columns if column.content is not Content.EMPTY]
    year, month, day = (named(filled, [part]) for part in ("year", "month", "day"))
    if year and month:
        return [year, month, day] if day else [year, month]
    if year and (part := named(filled, ["quarter", "week", "period", "day"])):
        raise DataError(f"the dates are split over {year.name!r} and {part.name!r}; join them")
    if likeliest := named(filled, (*TIME_NAMES, *NUMERIC_TIME_NAMES)):
        return [likeliest]
    raise DataError(
        f"no column holds dates; set time_column and date_format, or separator: {listed(columns)}"
    )
