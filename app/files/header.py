"""Finding the header among titles, comments and units, and a first look at each column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from app.files.cells import TIME_NAMES, Content, bare_name, content_of, holds_data, usual_content
from app.files.headings import headings_of
from app.files.sheet import Row, Sheet
from core.errors import DataError

_MAX_TITLE_ROWS = 50
_SAMPLED_CELLS = 50_000
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|row|no)\.?)$|[a-z]I[dD]$|^#$|^Unnamed: 0$|^__index")


@dataclass(frozen=True, eq=False)
class Column:
    place: int
    heading: str
    sample: list[str]

    @property
    def name(self) -> str:
        return self.heading or f"column {self.place + 1}"

    @cached_property
    def bare_name(self) -> str:
        return bare_name(self.heading)

    @property
    def sql(self) -> str:
        return f"c{self.place}"

    @cached_property
    def content(self) -> Content:
        return usual_content(self.sample)

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.sample if content_of(cell) is not Content.EMPTY]

    @property
    def is_id(self) -> bool:
        """Numbers that name or count off rows, and measure nothing."""
        counts_off = self.sample in (
            [str(first + n) for n in range(len(self.sample))] for first in (0, 1)
        )
        return bool(_ID_NAME.search(self.heading)) or (
            not self.heading and not self.place and counts_off
        )


@dataclass(frozen=True)
class Header:
    row: Row | None
    first: Row  # of the data
    skipped: list[Row]
    columns: list[Column]

    def column(self, given: str, option: str) -> Column:
        """By its name, spelt exactly or loosely, or by its number."""
        for found in (
            [column for column in self.columns if column.name == given],
            [column for column in self.columns if bare_name(column.name) == bare_name(given)],
            [column for column in self.columns if str(column.place + 1) == given],
        ):
            if found:
                return found[0]
        raise DataError(f"{option}: there is no column {given!r}; {listed(self.columns)}")


def named(columns: list[Column], names: Sequence[str]) -> Column | None:
    """The column that has the earliest of these bare names."""
    by_name = {column.bare_name: column for column in reversed(columns)}
    return next((by_name[name] for name in names if name in by_name), None)


def listed(columns: list[Column]) -> str:
    more = f" and {len(columns) - 12} more" if len(columns) > 12 else ""
    return "the columns are " + ", ".join(f"{c.name!r:.40}" for c in columns[:12]) + more


def find_header(sheet: Sheet) -> Header:
    rows = sheet.head
    if not rows:
        raise DataError("the file has no rows; export it again")
    start = _start_of_data(rows)
    titles = rows[:start]
    header = _header_among(titles, rows[start])
    if header is not None:
        # Below the header, only a row of units is not data: a bad first row is reported too.
        below = range(rows.index(header) + 1, start)
        start = next((at for at in below if holds_data(rows[at].cells)), start)
    body = rows[start:]
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    headings = headings_of(header, rows[:start], body) if header else [""] * width
    body = body[: max(_MAX_TITLE_ROWS, _SAMPLED_CELLS // len(headings))]
    columns = [
        Column(place, heading, [row.cell(place) for row in body])
        for place, heading in enumerate(headings)
    ]
    return Header(header, rows[start], [row for row in rows[:start] if row != header], columns)


def _start_of_data(rows: list[Row]) -> int:
    """The first row with dates and numbers where the rows further down have them."""
    lower = rows[len(rows) // 2 :][:_MAX_TITLE_ROWS]
    width = max(len(row.cells) for row in lower)
    usual = [usual_content(row.cell(place) for row in lower) for place in range(width)]
    wanted = Content.DATE if Content.DATE in usual else Content.NUMBER
    places = [place for place, content in enumerate(usual) if content is wanted]
    fits = [
        any(content_of(row.cell(place)) is wanted for place in places)
        and not row.cells[0].startswith("# ")
        and (wanted is Content.DATE or content_of(row.cell(places[0])) is wanted)
        for row in rows[: _MAX_TITLE_ROWS + 3]
    ]
    if not any(fits):
        raise DataError(
            f"no row holds dates or numbers (the first is {rows[0].cells!r:.100}); "
            "send a table with rows below its header, or set separator"
        )
    # "Exported, 2024-01-31" may fit as well, but then a row of names follows it.
    named = [at for at, row in enumerate(rows[: len(fits)]) if _names_time(row)]
    after = named[0] if named and True in fits[named[0] :] and sum(fits[: named[0]]) < 3 else 0
    return fits.index(True, after)


def _header_among(titles: list[Row], first: Row) -> Row | None:
    filled = sum(map(bool, first.cells))
    wide_enough = [
        row
        for row in reversed(titles)
        if not row.cells[0].startswith(("sep=", "```"))
        and (sum(map(bool, row.cells)) >= min(2, filled) or _names_time(row))
        and len(row.cells) >= min(2, len(first.cells))
    ]
    for likely in (
        _names_time,
        _is_all_names,
        lambda row: not holds_data(row.cells),
        _starts_with_name,
    ):
        if found := next(filter(likely, wide_enough), None):
            return found
    return None


def _names_time(row: Row) -> bool:
    names = any(bare_name(cell) in TIME_NAMES for cell in row.cells)
    return names and Content.DATE not in map(content_of, row.cells)


def _is_all_names(row: Row) -> bool:
    return content_of(row.cells[0]) is Content.TEXT and not holds_data(row.cells)


def _starts_with_name(row: Row) -> bool:
    """A wide table's series may be named by numbers."""
    return not any(character.isdigit() for character in row.cells[0])
