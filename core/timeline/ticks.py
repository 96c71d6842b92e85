"""Times as whole microseconds since 1970, on a wall clock or in UTC, and their ISO text."""

import numpy as np

from core.arrays import Ints, Times

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
YEAR = 365.25 * DAY
MONDAY = 4 * DAY  # 5 January 1970


def as_times(ticks: Ints) -> Times:
    return ticks.view("datetime64[us]")


def as_ticks(times: Times) -> Ints:
    return times.astype("datetime64[us]", copy=False).view(np.int64)


def month_of(ticks: Ints) -> Ints:
    """Months since January 1970."""
    return as_times(ticks).astype("datetime64[M]").view(np.int64)


def month_start(months: Ints) -> Ints:
    return as_ticks(months.view("datetime64[M]"))


def date_text(wall: Ints) -> list[str]:
    return as_times(wall).astype("datetime64[D]").astype("U11").tolist()


def time_text(wall: Ints, offsets: Ints | None) -> list[str]:
    """Each time to the second, or finer where one needs it, followed by its UTC offset."""
    if not (wall % SECOND).any():
        texts = np.datetime_as_string(as_times(wall), "s").tolist()
    else:
        texts = np.datetime_as_string(
            as_times(wall), "us" if (wall % 1000).any() else "ms"
        ).tolist()
    if offsets is None:
        return texts
    suffixes = {offset: _offset_text(offset) for offset in np.unique(offsets).tolist()}
    return [text + suffixes[offset] for text, offset in zip(texts, offsets.tolist(), strict=True)]


def _offset_text(offset: int) -> str:
    if offset == 0:
        return "Z"
    hours, minutes = divmod(abs(offset) // MINUTE, 60)
    return f"{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}"
