"""The ways in which a column might be read as times. The whole column then chooses among them."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import pairwise

from app.files.cells import QUARTER_NAMES, WEEK_NAMES, Content
from app.files.engine import literal
from app.files.header import Column, Header
from app.files.numeric_dates import numeric_format
from app.files.options import FileOptions
from app.files.spelling import Spelling, needed_rewrites, spelling_of
from app.files.time_formats import TimeFormat, days_from, named_format, strptime
from core.errors import DataError
from core.timeline.ticks import HOUR, MINUTE

_OTHER_TIMES = ("", " %H:%M:%S", " %H:%M:%S.%f", " %H:%M", "T%H:%M:%S", "T%H:%M:%S.%f", "T%H:%M")
_OTHER_MONTHS = ("%b", "%B", "%bt")  # May is short and long at once, and Sept is neither
_ZONE = r" ?(?:Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?)\s*$"
_NUMBERED_PERIODS = {
    "%G{}%V": (WEEK_NAMES, r"(?:19|20)\d\d([^\d.%]*)\d\d?"),
    "%Y{}%q": (QUARTER_NAMES, r"(?:19|20)\d\d([^\d.%]*)\d"),
}


def time_formats(
    header: Header, columns: list[Column], cells: list[str], options: FileOptions
) -> list[TimeFormat]:
    """Those that the first `cells` allow."""
    column = columns[0]
    if name := options.date_format or _numbered_period(columns[-1], cells):
        return [named_format(name)]
    if column.content is Content.NUMBER and len(columns) == 1:
        return [_nth_day(header, column) or named_format(numeric_format(column))]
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
    if re.fullmatch("%y.%[bB]|%[bB].%y", formats[0].name):
        _refuse_days_without_year(column, cells, formats[0].name)
    return formats


def _numbered_period(column: Column, cells: list[str]) -> str | None:
    """Only its column's name tells that 2024-03 is a week and not March."""
    for pattern, (names, spelling) in _NUMBERED_PERIODS.items():
        match = re.fullmatch(spelling, cells[0])
        if match and column.bare_name.endswith(names):
            return pattern.format(match[1])
    return None


def _nth_day(header: Header, column: Column) -> TimeFormat | None:
    """Google Analytics numbers the days from a date that it gives in a comment."""
    for row in reversed(header.skipped if column.bare_name == "nthday" else []):
        with suppress(ValueError):
            start = datetime.strptime(row.cells[0], "# Start date: %Y%m%d").date()
            return days_from(start, f"days from {start}")
    return None


def _spelt_format(order: str, spellings: list[Spelling]) -> TimeFormat:
    """The usual pattern comes first, since the others are tried only where it fails."""
    seen = Counter((s.dates[order], s.time) for s in spellings if order in s.dates)
    pairs = [pair for pair, _ in seen.most_common()]
    dates = [date for date, _ in pairs]
    dates += [re.sub("%bt?|%B", month, date) for date in dates for month in _OTHER_MONTHS]
    patterns = ["".join(pair) for pair in pairs]
    patterns += [date + time for date in dict.fromkeys(dates) for time in _OTHER_TIMES]
    patterns = list(dict.fromkeys(patterns))

    text = "text"
    for rewrite in needed_rewrites(spellings):
        text = f"regexp_replace({text}, {', '.join(map(literal, rewrite))}, 'g')"
    zones = Counter(spelling.zone for spelling in spellings)
    zone = zones.most_common(1)[0][0]
    found = TimeFormat(patterns[0], strptime(text, patterns), order=order)
    if not zone:
        return found
    if len(zones) == 1 and "0" not in zone:
        return replace(found, value=strptime(text, [p + zone for p in patterns]), offset="0")
    local = f"if(regexp_matches({text}, '{_ZONE}'), regexp_replace({text}, '{_ZONE}', ''), NULL)"
    digits = rf"replace(regexp_extract(rtrim({text}), '[+-]\d\d(:?\d\d)?$'), ':', '')"
    hhmm = f"coalesce(TRY_CAST(rpad({digits}, 5, '0') AS BIGINT), 0)"
    offset = f"{hhmm} // 100 * {HOUR} + {hhmm} % 100 * {MINUTE}"
    return replace(found, value=strptime(local, patterns), offset=offset)


def _refuse_days_without_year(column: Column, cells: list[str], pattern: str) -> None:
    """In `09-Jan` the number is a year only if it changes more slowly than the month."""
    parts = [(re.sub(r"\D", "", cell), re.sub(r"\d", "", cell)) for cell in cells if cell]
    numbers, months = (sum(a[i] != b[i] for a, b in pairwise(parts)) for i in (0, 1))
    if numbers >= months:
        raise DataError(
            f"column {column.name!r}: {cells[0]!r} may be a day without its year; write the years "
            f"in full, or set date_format={pattern} if the number is the year"
        )
