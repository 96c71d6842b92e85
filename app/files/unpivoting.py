"""Writing a table that has a series in each row as a long one, with a row for each value."""

import csv
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import repeat
from pathlib import Path

from app.files.accounting import Report, listed_rows
from app.files.across import Across
from app.files.cells import MISSING, Content, names_total
from app.files.header import Column, Header
from app.files.limits import MAX_POINTS, check_limit
from app.files.sheet import Row, Sheet
from core.errors import DataError


def unpivoted(sheet: Sheet, across: Across, key_columns: list[str], target: Path) -> Sheet:
    labels = [row.cells[: len(across.labels)] for row, _ in _rows(sheet, across)]
    header = Header(across.top, across.first, [], across.labels)
    naming = [header.column(name, "key_columns") for name in key_columns] or _naming(across, labels)
    uses = Counter(_name(cells, naming) for cells in labels)
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=sheet.separator)
        writer.writerow(["series", "date" if across.dated else "step", "y"])
        for row, values in _rows(sheet, across):
            name, times = _name(row.cells, naming), across.times
            if across.year:
                name, times = name or "y", [f"{row.cell(across.year.place)}-{t}" for t in times]
            elif not name or uses[name] > 1:
                name = f"{name} (row {row.number})" if name else f"row {row.number}"
            writer.writerows(zip(repeat(name), times, values))
    return replace(
        sheet,
        path=target,
        encoding="utf-8",
        report=sheet.report | _report(sheet, across, naming),
        origin=partial(_origin, sheet, across),
    )


def _naming(across: Across, labels: list[list[str]]) -> list[Column]:
    """The fewest columns of text that tell the rows apart, or else the first column."""
    columns = [column for column in across.labels if column is not across.year]
    texts = [column for column in columns if column.content is Content.TEXT]
    for count in range(1, len(texts)):
        if len({_name(cells, texts[:count]) for cells in labels} - {""}) == len(labels):
            return texts[:count]
    return texts or columns[:1]


def _name(cells: list[str], naming: list[Column]) -> str:
    return "/".join(filter(None, (cells[column.place] for column in naming)))


def _report(sheet: Sheet, across: Across, naming: list[Column]) -> Report:
    """Of the user's file, where the long table's own would mislead."""
    unused = [column.name for column in across.labels if column not in (*naming, across.year)]
    unused += filter(None, across.top.cells[across.span.stop :] if across.top else [])
    skipped = [
        row
        for row in sheet.rows()
        if any(row.cells) and row != across.top and not _is_series(row, across)
    ]
    return {
        "layout": "rows",
        "header_row": across.top and across.top.number,
        "skipped_rows": listed_rows(skipped),
        "time_column": None,
        "key_columns": [column.name for column in naming],
        "value_columns": [],
        "unused_columns": unused,
    }


def _is_series(row: Row, across: Across) -> bool:
    """Not a title, a footnote or the other rows' total. A tag may be called `sum`, though."""
    if row < across.first or all(cell.lower() in MISSING for cell in row.cells[across.span]):
        return False
    return not (row.cells[0][:1].isupper() and names_total(row.cells[0]))


def _rows(sheet: Sheet, across: Across) -> Iterator[tuple[Row, list[str]]]:
    """Each series' row and values. Undated series end at their last value."""
    count, width = 0, max(across.span.stop, len(across.top.cells) if across.top else 0)
    for row in sheet.rows():
        values = row.cells[across.span]
        if not _is_series(row, across):
            continue
        if any(row.cells[width:]):
            raise DataError(f"row {row.number} has more cells than there are columns; mend it")
        while not across.dated and not values[-1]:
            values.pop()
        check_limit(count := count + len(values), MAX_POINTS, "values")
        yield row, values


def _origin(sheet: Sheet, across: Across, number: int, column: int | None) -> str:
    """Where a cell of the long table stands in the user's file."""
    at = number - sheet.first_number - 1
    for row, values in _rows(sheet, across):
        if at < len(values):
            place = across.span.start + at
            if column == 1 and across.year:
                place = across.year.place
            elif column == 1 and across.top:
                row = across.top
            return f"row {row.number}, column {place + 1}"
        at -= len(values)
    return "a cell"
