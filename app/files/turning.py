"""Tables whose dates run across the top, with a series in each row."""

import csv
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path

from app.files.cells import Content, content_of, usual_content
from app.files.limits import MAX_COLUMNS, check_limit
from app.files.sheet import Sheet

_MAX_TITLE_ROWS = 10
_MIN_DATES = 4
_MAX_CELLS = 5_000_000  # they are held as Python strings


def upright(sheet: Sheet, folder: Path) -> Sheet:
    """The same table with its dates down the first column, if it has them across a row."""
    for at, row in enumerate(sheet.head[:_MAX_TITLE_ROWS]):
        dated = [place for place, cell in enumerate(row.cells) if content_of(cell) is Content.DATE]
        below = [other.cell(dated[-1]) for other in sheet.head[at + 1 :]] if dated else []
        if len(dated) >= _MIN_DATES and usual_content(below) is Content.NUMBER:
            return _turned(sheet, at, dated[0], folder / "turned.csv")
    return sheet


def _turned(sheet: Sheet, at: int, first_date: int, target: Path) -> Sheet:
    """A series is named by the text to the left of its values, or else by the first cell."""
    top, below = sheet.head[at], sheet.head[at + 1 :]
    contents = [usual_content(row.cell(place) for row in below) for place in range(first_date)]
    naming = [place for place, content in enumerate(contents) if content is Content.TEXT]
    naming = naming or list(range(first_date))[:1]
    most = min(MAX_COLUMNS - 1, _MAX_CELLS // len(top.cells))
    rows = list(islice((r for r in sheet.rows() if r > top and any(r.cells)), most + 1))
    check_limit(len(rows), most, "series in rows", "send them as a long table")
    names = ["/".join(filter(None, map(row.cell, naming))) or f"row {row.number}" for row in rows]
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=sheet.separator)
        writer.writerow(["date", *names])
        writer.writerows(zip_longest(*(row.cells[first_date:] for row in [top, *rows])))
    return replace(
        sheet,
        path=target,
        encoding="utf-8",
        report=sheet.report | {"dates_across_row": top.number},
        first_number=first_date,
        directions=("column", "row"),
    )
