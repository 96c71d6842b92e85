"""The ways in which a column might be read as times. The whole column then chooses among them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from app.files.cells import NUMERIC_TIME_NAMES, Content, bare_name
from app.files.engine import literal, literals
from app.files.header import Column
from app.files.options import FileOptions
from app.files.spelling import Spelling, spelling_of
from core.errors import DataError
from core.timeline.ticks import DAY, HOUR, MINUTE, SECOND

_COMPACT = {
    "%Y%m%d": re.compile(r"(1[6-9]|2[01])\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"),
    "%Y%m": re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])"),
    "%Y": re.compile(r"(1[6-9]|2[01])\d\d"),
}
# name: ticks in a unit, ticks at zero, and the range of numbers that suggests it
_COUNTED = {
    "unix": (SECOND, 0, (1e8, 5e9)),
    "unix_ms": (SECOND // 1000, 0, (1e11, 5e12)),
    "excel": (DAY, -25_569 * DAY, (2e4, 6e4)),
}
_OTHER_TIMES = ("", " %H:%M:%S", " %H:%M:%S.%f", " %H:%M", "T%H:%M:%S", "T%H:%M:%S.%f", "T%H:%M")
_ZONE = r" ?(?:Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?)\s*$"


@dataclass(frozen=True)
class TimeFormat:
    name: str  # as `date_format` would give it
    value: str  # SQL over the cell `text`: ticks as written, or a plain number; null if unreadable
    offset: str | None = None  # SQL: ticks ahead of UTC
    order: str = ""

    @property
    def dated(self) -> bool:
        return self.name != "number"


def looks_compact(column: Column) -> bool:
    """Eight digits that all spell dates are dates."""
    return _mostly(_COMPACT["%Y%m%d"], column.filled)


def time_formats(columns: list[Column], cells: list[str], options: FileOptions) -> list[TimeFormat]:
    """Those that the first `cells` allow."""
    column = columns[0]
    if options.date_format:
        return [_named_format(options.date_format)]
    if column.content is Content.NUMBER and len(columns) == 1:
        return [_named_format(_numeric_format(column))]
    spellings = [spelling for spelling in map(spelling_of, cells) if spelling and spelling.dates]
    if not spellings:
        raise DataError(
            f"column {column.name!r}: {next(filter(None, cells), '')!r:.60} is not a date that can "
            "be read; write it as 2014-02-03, or set date_format or time_column"
        )
    orders = Counter(tuple(spelling.dates) for spelling in spellings).most_common(1)[0][0]
    if options.date_order in orders:
        orders = (options.date_order,)
    formats = [_spelt_format(order, spellings) for order in orders]
    if formats[0].name in ("%y-%b", "%b-%y", "%y %b", "%b %y", "%y/%b", "%b/%y"):
        _refuse_days_without_year(column, cells, formats[0].name)
    return formats


def _named_format(name: str) -> TimeFormat:
    number = "TRY_CAST(text AS DOUBLE)"
    if name == "number":
        return TimeFormat(name, f"CASE WHEN isfinite({number}) THEN {number} END")
    if name == "excel":  # a day's fraction is not exact to the microsecond
        seconds = f"round({number} * {DAY // SECOND})"
        return TimeFormat(name, f"TRY_CAST({seconds} * {SECOND} + {_COUNTED[name][1]} AS BIGINT)")
    if name in _COUNTED:
        return TimeFormat(name, f"TRY_CAST({number} * {_COUNTED[name][0]} AS BIGINT)", "0")
    if not re.search("%[YyGc]", name):
        raise DataError(f"date_format {name!r} has no year; write a pattern such as %d/%m/%Y")
    zoned = re.search("%[zZ]", name)
    return TimeFormat(name, _strptime("text", [name]), "0" if zoned else None)


def _numeric_format(column: Column) -> str:
    name = bare_name(column.heading)
    if looks_compact(column):
        return "%Y%m%d"
    if name in NUMERIC_TIME_NAMES and name != "time":
        return "number"
    for pattern, spelt in _COMPACT.items():
        if _mostly(spelt, column.filled):
            return pattern
    numbers = sorted(
        float(cell) for cell in column.filled if re.fullmatch(r"[0-9]+\.?[0-9]*", cell)
    )
    for counted, (_, _, (low, high)) in _COUNTED.items():
        if numbers and low < numbers[0] and numbers[len(numbers) // 2] < high:
            return counted
    return "number"


def _spelt_format(order: str, spellings: list[Spelling]) -> TimeFormat:
    """The usual pattern comes first, since the others are tried only where it fails."""
    seen = Counter((s.dates[order], s.time) for s in spellings if order in s.dates)
    pairs = [pair for pair, _ in seen.most_common()]
    dates = [date for date, _ in pairs]
    dates += [date.replace(*swap) for date in dates for swap in (("%b", "%B"), ("%B", "%b"))]
    patterns = ["".join(pair) for pair in pairs]
    patterns += [date + time for date in dict.fromkeys(dates) for time in _OTHER_TIMES]
    patterns = list(dict.fromkeys(patterns))

    text = "text"
    if any(spelling.fraction > 6 for spelling in spellings):
        text = r"regexp_replace(text, '(\.\d{6})\d+', '\1')"
    zones = Counter(spelling.zone for spelling in spellings)
    zone = zones.most_common(1)[0][0]
    found = TimeFormat(patterns[0], _strptime(text, patterns), order=order)
    if "Q" in found.name:  # read as a month so far
        quarter = f"try_strptime(text, {literal(found.name)})"
        first_month = f"{quarter} + to_months(2 * month({quarter}) - 2)"
        return replace(found, value=f"if(month({quarter}) < 5, epoch_us({first_month}), NULL)")
    if not zone:
        return found
    if len(zones) == 1 and "0" not in zone:
        return replace(found, value=_strptime(text, [p + zone for p in patterns]), offset="0")
    local = f"if(regexp_matches(text, '{_ZONE}'), regexp_replace({text}, '{_ZONE}', ''), NULL)"
    digits = r"replace(regexp_extract(rtrim(text), '[+-]\d\d(:?\d\d)?$'), ':', '')"
    hhmm = f"coalesce(TRY_CAST(rpad({digits}, 5, '0') AS BIGINT), 0)"
    offset = f"{hhmm} // 100 * {HOUR} + {hhmm} % 100 * {MINUTE}"
    return replace(found, value=_strptime(local, patterns), offset=offset)


def _strptime(text: str, patterns: list[str]) -> str:
    return f"epoch_us(try_strptime({text}, {literals(patterns)}))"


def _refuse_days_without_year(column: Column, cells: list[str], pattern: str) -> None:
    """In `09-Jan` the number is a year only if it changes more slowly than the month."""
    parts = [(re.sub(r"\D", "", cell), re.sub(r"\d", "", cell)) for cell in cells if cell]
    numbers, months = (sum(a[i] != b[i] for a, b in pairwise(parts)) for i in (0, 1))
    if numbers >= months:
        raise DataError(
            f"column {column.name!r}: {cells[0]!r} may be a day without its year; write the years "
            f"in full, or set date_format={pattern} if the number is the year"
        )


def _mostly(pattern: re.Pattern[str], cells: list[str]) -> bool:
    """All, apart from a word such as Total."""
    numbers = [cell for cell in cells if cell[0].isdigit()]
    return 2 * len(numbers) > len(cells) and all(map(pattern.fullmatch, numbers))
