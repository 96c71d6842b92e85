"""A way to read a cell as a time, in SQL."""

import re
from dataclasses import dataclass
from datetime import date

from app.files.engine import literals
from core.errors import DataError
from core.timeline.ticks import DAY, SECOND

UNIX_TICKS = {"unix": SECOND, "unix_ms": SECOND / 1e3, "unix_us": 1, "unix_ns": SECOND / 1e9}

# Without the trim, DuckDB moves the cast into its CSV reader, where a bad cell is an error.
_NUMBER = "TRY_CAST(trim(text) AS DOUBLE)"
_EXCEL_ZERO = date(1899, 12, 30)


@dataclass(frozen=True)
class TimeFormat:
    name: str  # as `date_format` would give it
    value: str  # SQL over the cell `text`: ticks as written, or a plain number; null if unreadable
    offset: str | None = None  # SQL: ticks ahead of UTC
    order: str = ""

    @property
    def dated(self) -> bool:
        return self.name != "number"


def named_format(name: str) -> TimeFormat:
    if name == "number":
        return TimeFormat(name, f"CASE WHEN isfinite({_NUMBER}) THEN {_NUMBER} END")
    if name == "excel":
        return days_from(_EXCEL_ZERO, name)
    if name in UNIX_TICKS:
        return TimeFormat(name, f"TRY_CAST({_NUMBER} * {UNIX_TICKS[name]} AS BIGINT)", "0")
    if not re.search("%[YyGc]", name):
        raise DataError(f"date_format {name!r} has no year; write a pattern such as %d/%m/%Y")
    patterns = [name, name + ".0"]  # a data frame with gaps writes 20240131.0
    return TimeFormat(name, strptime("text", patterns), "0" if re.search("%[zZ]", name) else None)


def days_from(zero: date, name: str) -> TimeFormat:
    seconds = f"round({_NUMBER} * {DAY // SECOND})"  # a day's fraction is not exact
    ticks = (zero - date(1970, 1, 1)).days * DAY
    return TimeFormat(name, f"TRY_CAST({seconds} * {SECOND} + {ticks} AS BIGINT)")


def strptime(text: str, patterns: list[str]) -> str:
    """SQL for the ticks of `text` under the first pattern that fits. `%q` is the quarter."""
    time = f"try_strptime({text}, {literals(p.replace('%q', '%m') for p in patterns)})"
    if "%q" in patterns[0]:
        time = f"if(month({time}) < 5, {time} + to_months(2 * month({time}) - 2), NULL)"
    return f"epoch_us({time})"
