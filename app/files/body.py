"""The rows below the header as SQL sees them, and the way back from a cell to its place."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import duckdb

from app.files.cells import HOUR_NAMES, Content
from app.files.engine import Engine, read_csv
from app.files.header import Column, Header, listed
from app.files.options import FileOptions
from app.files.sheet import Row, Sheet
from core.errors import DataError

# DuckDB drops, without a word, all that follows a quote which is never closed. This line is
# added below the rows, and must come out again.
LAST_LINE = "\x03end of upload"


@dataclass(frozen=True)
class Body:
    engine: Engine
    sheet: Sheet
    header: Header
    times: list[Column]  # their cells, joined by spaces, spell a row's time
    options: FileOptions

    @cached_property
    def texts(self) -> str:
        """SQL: the cells, with the time's as `text` and any past the last column as `beyond`."""
        path = self.engine.folder / "body.csv"
        self.sheet.copy_from(self.header.first, path, LAST_LINE)
        names = [*(column.sql for column in self.header.columns), "beyond"]
        text = " || ' ' || ".join(column.sql for column in self.times)
        text += f" || '{self._minutes}'" if self._minutes else ""
        return f"(SELECT *, {text} AS text FROM {read_csv(path, self.sheet.separator, names)})"

    def time_of(self, row: Row) -> str:
        cells = [row.cell(column.place) for column in self.times]
        return " ".join(cells).strip() + (self._minutes if all(cells) else "")

    @cached_property
    def _minutes(self) -> str:
        """What makes a time of day of a column of hours."""
        last = self.times[-1]
        is_hour = last.bare_name in HOUR_NAMES and last.content is Content.NUMBER
        return ":00" if is_hour and len(self.times) > 1 else ""

    def place_of(self, column: Column, cell: str) -> str:
        """Where this cell first stands."""
        if column is self.times[0]:
            return self.find(lambda row: self.time_of(row) == cell.strip(), column)
        return self.find(lambda row: row.cell(column.place) == cell.strip(), column)

    def find(self, matches: Callable[[Row], bool], column: Column | None = None) -> str:
        """The place of the first such row, for a message. It reads the file again, slowly."""
        number = self.sheet.find(self.header.first, matches)
        if number and self.sheet.origin:
            return self.sheet.origin(number, column.place if column else None)
        place = f"row {number or 'unknown'}"
        return f"{place}, column {column.heading or column.place + 1!r}" if column else place

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Word DuckDB's complaints about the CSV in terms of the user's file."""
        try:
            yield
        except duckdb.InvalidInputException as error:
            line = re.search(r"CSV Error on Line: (\d+)", str(error))
            place = f"row {self.header.first.number + int(line[1]) - 1}" if line else "a row"
            if "Expected Number of Columns" in str(error):
                raise self.too_many_cells(place) from None
            raise DataError(
                f'{place} is too long or has a misplaced quote ("); inside a quoted cell, write ""'
            ) from None

    def too_many_cells(self, place: str) -> DataError:
        return DataError(
            f"{place} has more cells than there are columns; put quotes around a cell that holds "
            f"{self.sheet.separator!r}, or set separator: {listed(self.header.columns)}"
        )
