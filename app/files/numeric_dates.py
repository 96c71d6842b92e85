"""Times that are written as bare numbers: 20240131, Unix time, a spreadsheet's serial dates."""

import re
from statistics import median

from app.files.cells import NUMERIC_TIME_NAMES
from app.files.header import Column
from app.files.time_formats import UNIX_TICKS
from core.timeline.ticks import MINUTE, SECOND

_MONTH, _DAY, _HOUR = "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])", r"([01]\d|2[0-3])"
# Eight digits or more that all spell dates are dates. As Unix time, 1900… would be after 2030.
_DAYS = {
    "%Y%m%d": rf"(1[6-9]|2[01])\d\d{_MONTH}{_DAY}",
    "%Y%m%d%H": rf"(19|20)\d\d{_MONTH}{_DAY}{_HOUR}",
    "%Y%m%d%H%M": rf"(19|20)\d\d{_MONTH}{_DAY}{_HOUR}[0-5]\d",
    "%Y%m%d%H%M%S": rf"(19|20)\d\d{_MONTH}{_DAY}{_HOUR}([0-5]\d){{2}}",
}
_PERIODS = {"%Y%m": rf"(19|20)\d\d{_MONTH}", "%Y": r"(1[6-9]|2[01])\d\d"}
_UNIX_SECONDS = (1e8, 5e9)
_EXCEL_DAYS = (2e4, 6e4)


def day_pattern(cells: list[str]) -> str | None:
    return _pattern_of(cells, _DAYS)


def date_pattern(cells: list[str]) -> str | None:
    return _pattern_of(cells, _DAYS | _PERIODS)


def numeric_format(column: Column) -> str:
    """The name of the format that the numbers suggest, given that they are times."""
    cells = column.filled
    numbers = [float(cell) for cell in cells if re.fullmatch(r"[0-9]+\.?[0-9]*", cell)] or [0]
    unix = next((u for u in UNIX_TICKS if _within(_seconds(numbers, u), _UNIX_SECONDS)), None)
    if column.bare_name in NUMERIC_TIME_NAMES and column.bare_name != "time":
        # These may be any numbers, but those do not all fall on the minutes of Unix time.
        on_minutes = unix and not any(round(s) % (MINUTE / SECOND) for s in _seconds(numbers, unix))
        return day_pattern(cells) or (unix if unix and on_minutes else "number")
    return date_pattern(cells) or unix or ("excel" if _within(numbers, _EXCEL_DAYS) else "number")


def _pattern_of(cells: list[str], spellings: dict[str, str]) -> str | None:
    """The one that fits all the cells, apart from a word such as Total."""
    numbers = [cell for cell in cells if cell[:1].isdigit()]
    if 2 * len(numbers) > len(cells):
        for pattern, spelling in spellings.items():
            if all(re.fullmatch(spelling, cell.removesuffix(".0")) for cell in numbers):
                return pattern
    return None


def _seconds(numbers: list[float], unit: str) -> list[float]:
    return [number * UNIX_TICKS[unit] / SECOND for number in numbers]


def _within(numbers: list[float], bounds: tuple[float, float]) -> bool:
    return bounds[0] < min(numbers) and median(numbers) < bounds[1]
