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

import charset_normalizer
import duckdb

from app.files.engine import Engine, literal
from app.files.limits import MAX_COLUMNS, MAX_ROW_BYTES, check_limit
from app.files.options import FileOptions
from core.errors import DataError

_HEAD_ROWS = 1_000
_SNIFFED_LINES = 200
_CHUNK = 2**18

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
    encoding: str = "utf-8"
    separator: str = ","
    converted: bool = True  # we wrote it, so its numbers have a decimal point
    first_number: int = 1  # 0 where the header was not a row of the user's file

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not blank."""
        rows = self._parse(io.StringIO(self.head_text))
        head = list(islice((row for row in rows if any(row.cells)), _HEAD_ROWS))
        check_limit(max((len(row.cells) for row in head), default=0), MAX_COLUMNS, "columns")
        return head

    @cached_property
    def head_text(self) -> str:
        with self._open() as file:
            text = file.read(MAX_ROW_BYTES)
        if "\0" in text:
            raise DataError(
                "the file is not text; send CSV, xlsx, Parquet, JSON Lines or Posts.xml, "
                "or name its encoding"
            )
        if len(text) < MAX_ROW_BYTES:
            return text
        check_limit(text.find("\n") % (len(text) + 2), MAX_ROW_BYTES, "bytes in one row")
        return text[: text.rfind("\n") + 1]

    def find(self, start: Row, matches: Callable[[Row], bool]) -> str:
        """Where the first such row is, for a message. It reads the file again, slowly."""
        with self._open() as file:
            found = (r.number for r in self._parse(file) if r.number >= start.number and matches(r))
            return f"row {next(found, 'unknown')}"

    def copy_from(self, start: Row, target: Path, last_line: str) -> None:
        """Write the rows from `start` on as UTF-8, with one kind of line end."""
        with self._open() as file, target.open("w", encoding="utf-8", newline="") as copy:
            for _ in range(start.lines_before):
                file.readline()
            while chunk := file.read(_CHUNK):
                copy.write(chunk)
            copy.write(f"\n{last_line}\n")

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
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
        for number, cells in enumerate(reader, self.first_number):
            yield Row(number, before, [cell.strip() for cell in cells])
            before = reader.line_num


def text_sheet(path: Path, engine: Engine, options: FileOptions) -> Sheet:
    encoding = options.encoding or _encoding_of(path)
    reading = "utf-8-sig" if encoding.lower() in ("ascii", "utf_8", "utf-8", "utf8") else encoding
    given = "\t" if options.separator == "tab" else options.separator
    separator = given or _separator_of(Sheet(path, encoding=reading).head_text, engine)
    report = {"format": "csv", "encoding": encoding, "separator": separator}
    return Sheet(path, report, reading, separator, converted=False)


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(MAX_ROW_BYTES)
    if len(head) == MAX_ROW_BYTES:
        head = head[: head.rfind(b"\n")]  # not in the middle of a character
    match = charset_normalizer.from_bytes(head).best()
    return "utf_8" if match is None else match.encoding


def _separator_of(head: str, engine: Engine) -> str:
    sample = engine.folder / "sample.csv"
    sample.write_text("".join(islice(io.StringIO(head), _SNIFFED_LINES)), encoding="utf-8")
    try:
        return engine.row(f"FROM sniff_csv({literal(sample)}, all_varchar=1, ignore_errors=1)")[0]
    except duckdb.InvalidInputException:
        raise DataError("the cells' separator is unclear; set separator to , ; | or tab") from None
