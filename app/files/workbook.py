"""Excel workbooks."""

import csv
import re
import zipfile
import zlib
from datetime import MAXYEAR, datetime, timedelta
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from app.files.cells import holds_data, holds_dates
from app.files.limits import MAX_POINTS, MAX_WORKBOOK_BYTES, check_limit
from app.files.sheet import Sheet
from core.errors import DataError

_PEEKED_ROWS = 100
# References such as r="B2". A pattern that starts with plain letters is searched for much faster.
_CELL_COLUMN = re.compile(rb"""r=(?<=\sr=)["']([A-Za-z]+)""")
_CELL_ROW = re.compile(rb"""r=(?<=\sr=)["'][A-Za-z]*([0-9]{1,12})""")
_DRIFT = timedelta(milliseconds=10)  # of times that were filled down by adding fractions of a day


def workbook_sheet(path: Path, folder: Path, name: str | None) -> Sheet:
    try:
        if zipfile.is_zipfile(path):
            _check_archive(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheet = _choose(book, name)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise DataError(f"the workbook cannot be opened ({error}); save it again as xlsx") from None
    _fill_merged(rows, sheet)
    target = folder / "sheet.csv"
    with target.open("w", encoding="utf-8", newline="") as copy:
        csv.writer(copy).writerows(map(_cell_text, row) for row in rows)
    choice = f"Read the sheet {sheet.name!r} of {book.sheet_names}; set sheet for another."
    notes = (choice,) if name is None and len(book.sheet_names) > 1 else ()
    return Sheet(target, {"format": "xlsx", "sheet": sheet.name}, notes)


def _check_archive(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell can cost gigabytes."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        size = sum(member.file_size for member in archive.infolist())
        check_limit(size, MAX_WORKBOOK_BYTES, "bytes once unpacked", "save it as CSV")
        for xml in (archive.read(name) for name in names if name.endswith(".xml")):
            width = max(map(_column_number, set(_CELL_COLUMN.findall(xml))), default=0)
            height = max(map(int, set(_CELL_ROW.findall(xml))), default=0)
            check_limit(width * height, MAX_POINTS, "cells in a sheet", "save the table as CSV")


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[:4][::-1]))


def _choose(book: CalamineWorkbook, name: str | None) -> CalamineSheet:
    load = partial(book.get_sheet_by_name, load_merged_cells=True)
    if name is not None:
        if name not in book.sheet_names:
            raise DataError(f"there is no sheet {name!r}; the sheets are {book.sheet_names}")
        return load(name)
    if len(book.sheet_names) == 1:
        return load(book.sheet_names[0])
    undated = None
    for sheet in map(load, book.sheet_names):
        rows = [list(map(str, row)) for row in sheet.to_python(nrows=_PEEKED_ROWS)]
        if holds_dates(chain(*rows)):
            return sheet
        undated = undated or (sheet if holds_data(chain(*rows[1:])) else None)
    if undated is None:
        raise DataError("no sheet holds numbers or dates below a header; export the workbook again")
    return undated


def _fill_merged(rows: list[list[Any]], sheet: CalamineSheet) -> None:
    """A name or date that is merged down several rows belongs to each of them."""
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        if top < len(rows) and left < len(rows[top]) and any(map(_is_value, rows[top])):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]


def _is_value(cell: object) -> bool:
    return isinstance(cell, int | float)


def _cell_text(cell: object) -> object:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else cell  # ids and 20240131 are floats too
    if isinstance(cell, datetime) and cell.microsecond and cell.year < MAXYEAR:
        second = (cell + _DRIFT).replace(microsecond=0)
        return second if abs(second - cell) <= _DRIFT else cell
    return cell.value if isinstance(cell, CellError) else cell
