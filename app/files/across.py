"""Recognising tables whose times run across the top, with a series in each row."""

import re
from calendar import month_abbr, month_name
from dataclasses import dataclass
from itertools import pairwise, starmap

from app.files.cells import NUMERIC_TIME_NAMES, TIME_NAMES, Content, content_of, usual_content
from app.files.header import Column, named
from app.files.numeric_dates import date_pattern
from app.files.options import FileOptions
from app.files.sheet import Row, Sheet
from core.errors import DataError

_MAX_TITLE_ROWS = 10
_SAMPLED_ROWS = 50
_MIN_TIMES = 4
_MIN_UNHEADED_TIMES = 12
_STEP = re.compile(r"(?:[vxtdwhm]|att|step|time|period|hour|day|week|month)?[ _]?(\d{1,9})", re.I)
_MONTH_NUMBERS = [str(month) for month in range(1, 13)]
_MONTHS = [[name.lower() for name in names[1:]] for names in (month_abbr, month_name)]


@dataclass(frozen=True)
class Across:
    top: Row | None  # the header
    first: Row  # of the data
    labels: list[Column]  # those to the left of the values
    times: list[str]  # of the columns that follow them
    dated: bool
    year: Column | None = None  # where the times are months, and each row is a year of them

    @property
    def span(self) -> slice:
        """Of the values among a row's cells."""
        return slice(len(self.labels), len(self.labels) + len(self.times))


def find_across(sheet: Sheet, options: FileOptions) -> Across | None:
    rows = sheet.head[: _MAX_TITLE_ROWS + _SAMPLED_ROWS]
    tops = [(top, rows[at + 1 :]) for at, top in enumerate(rows[:-1][:_MAX_TITLE_ROWS])]
    for top, below in tops:
        if found := _dates(top, below) or _months(top, below):
            return found
    forced = options.layout == "rows"
    if not rows or (not forced and (options.layout or options.time_column)):
        return None
    # Further down, 1, 2, 3, 4 are values.
    wide = (top for top in tops if sum(map(bool, top[0].cells)) >= _MIN_TIMES)
    numbered = next(starmap(_numbered, wide), None)
    if forced:
        return numbered or _any_table(sheet, rows)
    found = numbered or (_any_table(sheet, rows) if _is_unheaded(rows) else None)
    return found if found and not any(map(_may_be_time, found.labels)) else None


def _dates(top: Row, below: list[Row]) -> Across | None:
    dated = [place for place, cell in enumerate(top.cells) if content_of(cell) is Content.DATE]
    if len(dated) < _MIN_TIMES or not _holds_numbers(below, dated):
        return None
    # A mistyped date is kept, to be reported; a closing total or remark is not.
    last = max(dated + [at for at, cell in enumerate(top.cells) if cell[:1].isdigit()])
    labels = _labels(top, below, dated[0])
    return Across(top, below[0], labels, top.cells[dated[0] : last + 1], dated=True)


def _months(top: Row, below: list[Row]) -> Across | None:
    names = [cell.lower() for cell in top.cells]
    start = next((at for at in range(len(names)) if names[at : at + 12] in _MONTHS), 0)
    start = 1 if names[1:] == _MONTH_NUMBERS and names[0] == "year" else start
    labels = _labels(top, below, start)
    year = next((column for column in labels if date_pattern(column.filled) == "%Y"), None)
    return Across(top, below[0], labels, _MONTH_NUMBERS, dated=True, year=year) if year else None


def _numbered(top: Row, below: list[Row]) -> Across | None:
    """Headings such as v0, v1, v2 or 2019, 2020, 2021."""
    matches = [_STEP.fullmatch(cell) for cell in top.cells]
    start = next((at for at, match in enumerate(matches) if match), 0)
    # M4's files head the column of names V1.
    start += usual_content(row.cell(start) for row in below) is Content.TEXT
    times = [match[1] for match in matches[start:] if match]
    dated = date_pattern(times) is not None
    gaps = {int(later) - int(earlier) for earlier, later in pairwise(times)}
    in_order = min(gaps, default=0) > 0 if dated else gaps == {1} and int(times[0]) <= 2
    if len(times) < _MIN_TIMES or not in_order or not all(matches[start : start + len(times)]):
        return None
    return Across(top, below[0], _labels(top, below, start), times, dated)


def _is_unheaded(rows: list[Row]) -> bool:
    """A name and many numbers in every row, from the first on."""
    first = rows[0].cells
    if len(first) <= _MIN_UNHEADED_TIMES or set(map(content_of, first[1:])) != {Content.NUMBER}:
        return False
    return all(row.cells[0][:1].isalpha() for row in rows)


def _any_table(sheet: Sheet, rows: list[Row]) -> Across:
    """The values are all that follows the last column of text."""
    top = None if Content.NUMBER in map(content_of, rows[0].cells) else rows[0]
    below = rows[1:] if top else rows
    columns = _labels(top, below, max(len(row.cells) for row in rows))
    start = max((c.place + 1 for c in columns if c.content is Content.TEXT or c.is_id), default=0)
    if not below or start == len(columns):
        raise DataError("layout=rows: no columns of numbers follow the names of the series")
    width = len(top.cells) if top else max(len(row.cells) for row in sheet.rows())
    steps = [str(step) for step in range(1, width - start + 1)]
    return Across(top, below[0], columns[:start], steps, dated=False)


def _labels(top: Row | None, below: list[Row], count: int) -> list[Column]:
    return [
        Column(place, top.cell(place) if top else "", [row.cell(place) for row in below])
        for place in range(count)
    ]


def _holds_numbers(rows: list[Row], places: list[int]) -> bool:
    cells = (row.cell(place) for row in rows for place in (places[0], places[-1]))
    return usual_content(cells) is Content.NUMBER


def _may_be_time(column: Column) -> bool:
    """Then the numbered columns are series, and the table stands upright."""
    if column.content is Content.DATE or named([column], (*TIME_NAMES, *NUMERIC_TIME_NAMES)):
        return True
    is_distinct = len(set(column.filled)) == len(column.filled)
    starts_with_digit = all(cell[0].isdigit() for cell in column.filled)
    return bool(column.filled) and is_distinct and starts_with_digit and not column.is_id
