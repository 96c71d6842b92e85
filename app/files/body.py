"""The rows below the header, as SQL sees them: each with its time, or else accounted for."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from app.files.dates import TimeFormat, time_formats
from app.files.engine import Engine, literal, literals, read_csv
from app.files.header import Column, Header, listed
from app.files.limits import MAX_ROWS, check_limit
from app.files.options import FileOptions
from app.files.sheet import Row, Sheet
from core.arrays import Ints
from core.errors import DataError
from core.timeline import Stamps
from core.timeline.clock import Clock
from core.timeline.ticks import DAY, HOUR, YEAR, as_times

# DuckDB drops, without a word, all that follows a quote which is never closed. This line is
# added to the end of the rows, and must come out again.
_LAST_LINE = "\x03end of upload"
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|totale?|average|mean|итого|合計|合计|합계)\W*", re.I
)
_YEARS_1000_TO_9999 = f"BETWEEN {int(-970 * YEAR)} AND {int(8029 * YEAR)}"
_MAX_ASIDES = 1_000
_SHOWN_ASIDES = 10


@dataclass(frozen=True)
class Body:
    engine: Engine
    sheet: Sheet
    header: Header
    times: list[Column]
    options: FileOptions

    @cached_property
    def format(self) -> TimeFormat:
        """The one reading that fits the whole column."""
        formats = time_formats(self.times[0], self._first_times, self.options)
        try:
            formats = self._best(formats, self._first_texts)
        except (duckdb.InvalidInputException, duckdb.NotImplementedException):
            raise DataError(f"date_format {formats[0].name!r} is not a strptime pattern") from None
        if len(formats) == 1:
            return formats[0]
        with self.parsing():
            formats = self._best(formats, self._texts)
            differ = " OR ".join(f"{formats[0].value} != {other.value}" for other in formats)
            unclear = self.engine.rows(f"SELECT text FROM {self._texts} WHERE {differ} LIMIT 1")
        if unclear:
            raise DataError(
                f"{self.place_of(self.times[0], unclear[0][0])}: no date shows whether "
                f"{unclear[0][0]!r} has the day or the month first; set "
                + " or ".join(f"date_order={option.order}" for option in formats)
            )
        return formats[0]

    @cached_property
    def scattered(self) -> bool:
        """Whether the times fall at any moment and at uneven gaps, as events do."""
        if not self.format.dated:
            return False
        query = f"SELECT DISTINCT {self.format.value} AS t FROM {self._first_texts} WHERE t NOTNULL"
        ticks = np.sort(self.engine.arrays(query)[0])
        if (
            len(ticks) < 3
            or not (ticks % DAY).any()
            or 2 * np.sum(ticks % (HOUR // 12) > 0) < len(ticks)
        ):
            return False
        low, high = np.percentile(np.diff(ticks), [25, 75])
        return bool(high > 1.5 * low)

    @property
    def rows(self) -> str:
        """SQL: the cells, the time `t` (null where the row has none) and its `utc_offset`."""
        usable = f"t {_YEARS_1000_TO_9999}" if self.format.dated else "true"
        return f"""(
            SELECT * REPLACE (if({usable} AND (beyond ISNULL OR trim(beyond) = ''), t, NULL) AS t)
            FROM (
                SELECT *, {self.format.value} AS t, ({self.format.offset or 0})::BIGINT utc_offset
                FROM {self._texts}
            )
        )"""

    @property
    def tally(self) -> str:
        """SQL aggregates over `rows`, whose sums `account` takes."""
        last_lines = f"count(*) FILTER (t ISNULL AND c0 = {literal(_LAST_LINE)})"
        return f"count(t), count(*) - count(t), {last_lines}"

    def account(self, dated: int, undated: int, last_lines: int) -> dict[str, Any]:
        """Refuse rows that should have had a time, and report on the harmless ones."""
        check_limit(dated, MAX_ROWS, "rows")
        if not last_lines:
            place = self.sheet.find(self.header.first, lambda row: "\n" in "".join(row.cells))
            raise DataError(f'{place}: a quote (") is opened and never closed; close or remove it')
        skipped = [f"row {row.number}: {_shown(row.cells)}" for row in self.header.skipped]
        skipped += self._asides() if undated > last_lines else []
        if not dated:
            raise DataError("the file has no rows of data; export it again")
        report = {
            "header_row": self.header.row and (self.header.row.number or None),
            "rows": dated,
            "time_column": " + ".join(column.name for column in self.times),
            "date_format": self.format.name,
        }
        if len(skipped) > _SHOWN_ASIDES:
            skipped[_SHOWN_ASIDES:] = [f"{len(skipped) - _SHOWN_ASIDES} more"]
        return self.sheet.report | report | {"skipped_rows": skipped, "notes": []}

    def times_repeat(self) -> bool:
        return self.engine.row(f"SELECT count(t) > count(DISTINCT t) FROM {self.rows}")[0]

    def stamps(self, times: NDArray[Any], offsets: Ints) -> Stamps:
        """From the `t` and `utc_offset` of some rows."""
        if not self.format.dated:
            return Stamps(times)
        if self.format.offset is not None:
            return Stamps(as_times(times), offsets)
        if self.options.file_timezone is None:
            return Stamps(as_times(times))
        return Stamps(as_times(times), times - Clock(self.options.file_timezone).instants(times))

    def place_of(self, column: Column, cell: str) -> str:
        def holds(row: Row) -> bool:
            found = self._time_of(row) if column is self.times[0] else row.cell(column.place)
            return found == cell.strip()

        return f"{self.sheet.find(self.header.first, holds)}, column {column.name!r}"

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Word DuckDB's complaints about the CSV in terms of the user's file."""
        try:
            yield
        except duckdb.InvalidInputException as error:
            line = re.search(r"CSV Error on Line: (\d+)", str(error))
            place = f"row {self.header.first.number + int(line[1]) - 1}" if line else "a row"
            if "Expected Number of Columns" in str(error):
                raise self._too_many_cells(place) from None
            raise DataError(
                f'{place} is too long or has a misplaced quote ("); inside a quoted cell, write ""'
            ) from None

    @cached_property
    def _texts(self) -> str:
        """SQL: the cells, with the time's as `text` and any past the last column as `beyond`."""
        path = self.engine.folder / "body.csv"
        self.sheet.copy_from(self.header.first, path, _LAST_LINE)
        names = [*(column.sql for column in self.header.columns), "beyond"]
        text = " || ' ' || ".join(column.sql for column in self.times)
        return f"(SELECT *, {text} AS text FROM {read_csv(path, self.sheet.separator, names)})"

    @cached_property
    def _first_times(self) -> list[str]:
        return [self._time_of(row) for row in self.sheet.head if row >= self.header.first]

    @property
    def _first_texts(self) -> str:
        cells = literal("\n".join(self._first_times))
        return f"(SELECT unnest(string_split({cells}, chr(10))) AS text)"

    def _time_of(self, row: Row) -> str:
        return " ".join(row.cell(column.place) for column in self.times)

    def _best(self, formats: list[TimeFormat], texts: str) -> list[TimeFormat]:
        """Those that read the most cells. Of 24/01/31, the part that varies least is the year."""
        if not formats[0].dated:
            return formats
        scores = ", ".join(
            f"(count(t{i}), -count(DISTINCT year(try(make_timestamp(t{i})))))"
            for i in range(len(formats))
        )
        values = ", ".join(f"{option.value} AS t{i}" for i, option in enumerate(formats))
        found = self.engine.row(f"SELECT {scores} FROM (SELECT {values} FROM {texts})")
        return [option for option, score in zip(formats, found, strict=True) if score == max(found)]

    def _asides(self) -> list[str]:
        """Totals, footnotes and repeated headers. Any other row without a time is a fault."""
        cells = f"[{', '.join(column.sql for column in self.header.columns)}, beyond]"
        found = self.engine.rows(f"""
            WITH numbered AS NOT MATERIALIZED (SELECT *, row_number() OVER () AS n FROM {self.rows})
            SELECT list_transform({cells}, lambda cell: coalesce(trim(cell), '')) AS cells,
                n > (SELECT max(n) FROM numbered WHERE t NOTNULL)
            FROM numbered
            WHERE t ISNULL AND array_to_string(cells, '') NOT IN {literals(["", _LAST_LINE])}
            ORDER BY n LIMIT {_MAX_ASIDES + 1}
        """)
        for cells, closing in found:
            self._check_aside(Row(0, 0, [cell.strip() for cell in cells]), closing)
        check_limit(len(found), _MAX_ASIDES, "rows without a date", "remove them")
        return [_shown(cells) for cells, _ in found]

    def _check_aside(self, row: Row, closing: bool) -> None:
        time, filled = self._time_of(row).strip(), list(filter(None, row.cells))
        if self.header.row is not None and filled == list(filter(None, self.header.row.cells)):
            return
        wordy = not time[:1].isdigit()
        if wordy and not row.cells[-1] and (closing or any(map(_TOTAL.fullmatch, filled))):
            return
        if not filled or row.cells[0].startswith("# "):
            return
        place = self.sheet.find(self.header.first, lambda r: list(filter(None, r.cells)) == filled)
        if row.cells[-1]:
            raise self._too_many_cells(place)
        fault = (
            f"{time!r:.60} is not a date like the others ({self.format.name})"
            if time
            else "the date is missing"
        )
        raise DataError(f"{place}, column {self.times[0].name!r}: {fault}; mend or remove the row")

    def _too_many_cells(self, place: str) -> DataError:
        return DataError(
            f"{place} has more cells than there are columns; put quotes around a cell that holds "
            f"{self.sheet.separator!r}, or set separator: {listed(self.header.columns)}"
        )


def _shown(cells: list[str]) -> str:
    return ", ".join(filter(None, cells))[:80]
