"""Excel workbooks."""

import csv
import re
import zipfile
import zlib
from functools import partial
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from app.files.cells import holds_data
from app.files.limits import MAX_POINTS, MAX_WORKBOOK_BYTES, check_limit
from app.files.sheet import Sheet
from core.errors import DataError

_CELL_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]+)""")
_CELL_ROW = re.compile(rb"""\sr=["'][A-Za-z]*([0-9]{1,12})""")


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
        if "xl/workbook.xml" not in names:
            raise DataError("the file is a zip archive but not an xlsx workbook; send the table")
        size = sum(member.file_size for member in archive.infolist())
        check_limit(size, MAX_WORKBOOK_BYTES, "bytes once unpacked", "save it as CSV")
        for xml in (archive.read(name) for name in names if name.endswith(".xml")):
            width = max(map(_column_number, set(_CELL_COLUMN.findall(xml))), default=0)
            height = max(map(int, set(_CELL_ROW.findall(xml))), default=0)
            check_limit(width * height, MAX_POINTS, "cells in a sheet", "save the table as CSV")


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[:4][::-1]))


def _choose(book: CalamineWorkbook, name: str | None) -> CalamineSheet:
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    if name is not None:
        if name not in book.sheet_names:
            raise DataError(f"there is no sheet {name!r}; the sheets are {book.sheet_names}")
        return load(name)
    for sheet in map(load, book.sheet_names):
        if any(holds_data(map(str, row)) for row in sheet.to_python(nrows=100)[1:]):
            return sheet
    raise DataError("no sheet holds numbers or dates below a header; export the workbook again")


def _cell_text(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)  # ids and eight-digit dates are stored as floats too
    return cell.value if isinstance(cell, CellError) else cell
