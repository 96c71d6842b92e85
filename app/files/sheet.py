"""Rows of text cells: what every format is turned into before its columns get a meaning."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from app.files.limits import MAX_COLUMNS, MAX_ROW_BYTES, check_limit
from core.errors import DataError

_HEAD_ROWS = 1_000
_CHUNK = 2**18
NOT_TEXT = (
    "the file is not text in UTF-8, UTF-16 or cp1252, or holds a NUL character; set encoding, as "
    "in encoding=cp1251, or send CSV in UTF-8, xlsx, Parquet, JSON Lines or Posts.xml"
)

csv.field_size_limit(MAX_ROW_BYTES)


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    lines_before: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    report: dict[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    encoding: str = "utf-8"
    separator: str = ","
    converted: bool = True  # we wrote it, so its numbers have a decimal point
    first_number: int = 1  # 0 where the header was not a row of the user's file
    # Where the rows were rearranged: the place that a row's number and column had before.
    origin: Callable[[int, int | None], str] | None = None

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank."""
        rows = self._parse(io.StringIO(self.head_text))
        head = list(islice((row for row in rows if any(row.cells)), _HEAD_ROWS))
        check_limit(max((len(row.cells) for row in head), default=0), MAX_COLUMNS, "columns")
        return head

    @cached_property
    def head_text(self) -> str:
        with self.opened() as file:
            text = file.read(MAX_ROW_BYTES)
        if "\0" in text:
            raise DataError(NOT_TEXT)
        if len(text) < MAX_ROW_BYTES:
            return text
        check_limit(text.find("\n") % (len(text) + 2), MAX_ROW_BYTES, "bytes in one row")
        return text[: text.rfind("\n") + 1]

    def rows(self) -> Iterator[Row]:
        with self.opened() as file:
            yield from self._parse(file)

    def find(self, start: Row, matches: Callable[[Row], bool]) -> int | None:
        """The number of the first such row that is not blank."""
        rows = (row for row in self.rows() if row >= start and any(row.cells))
        return next((row.number for row in rows if matches(row)), None)

    def copy_from(self, start: Row, target: Path, last_line: str) -> None:
        """Write the rows from `start` on as UTF-8, with one kind of line end."""
        with self.opened() as file, target.open("w", encoding="utf-8", newline="") as copy:
            for _ in range(start.lines_before):
                file.readline()
            while chunk := file.read(_CHUNK):
                copy.write(chunk)
            copy.write(f"\n{last_line}\n")

    @contextmanager
    def opened(self) -> Iterator[TextIO]:
        try:
            with self.path.open(encoding=self.encoding) as file:
                yield file
        except UnicodeError:
            raise DataError(
                f"part of the file is not {self.encoding} text; set encoding, as in encoding=cp1252"
            ) from None

    def _parse(self, lines: Iterable[str]) -> Iterator[Row]:
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        before = 0
        try:
            for number, cells in enumerate(reader, self.first_number):
                yield Row(number, before, [cell.strip() for cell in cells])
                before = reader.line_num
        except csv.Error:
            raise DataError(f'line {before + 1}: a cell never ends; close its quote (")') from None
