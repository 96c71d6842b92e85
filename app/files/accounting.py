"""No row goes missing unannounced: one without a time is either harmless and listed, or a fault."""

from typing import Any

from app.files.body import LAST_LINE
from app.files.cells import names_total
from app.files.engine import literal, literals
from app.files.limits import MAX_ROWS, check_limit
from app.files.sheet import Row
from app.files.timed import TimedBody
from core.errors import DataError

Report = dict[str, Any]

# SQL aggregates over a body's rows, whose sums `account` takes.
TALLY = f"count(t), count(*) - count(t), count(*) FILTER (t ISNULL AND c0 = {literal(LAST_LINE)})"

_MAX_ASIDES = 1_000
_SHOWN_ASIDES = 10


def account(body: TimedBody, dated: int, undated: int, last_lines: int) -> Report:
    check_limit(dated, MAX_ROWS, "rows")
    if not last_lines:
        place = body.find(lambda row: "\n" in "".join(row.cells))
        raise DataError(f'{place}: a quote (") is opened and never closed; close or remove it')
    skipped = body.header.skipped + (_asides(body) if undated > last_lines else [])
    if not dated:
        raise DataError("the file has no rows of data; export it again")
    return {
        "header_row": body.header.row and (body.header.row.number or None),
        "rows": dated,
        "skipped_rows": listed_rows(skipped),
        "time_column": " + ".join(column.name for column in body.times),
        "date_format": body.format.name,
        "notes": list(body.sheet.notes),
    }


def listed_rows(rows: list[Row]) -> list[str]:
    more = len(rows) - _SHOWN_ASIDES
    return [*map(_shown, rows[:_SHOWN_ASIDES]), *([f"{more:,} more"] if more > 0 else [])]


def _asides(body: TimedBody) -> list[Row]:
    cells = f"[{', '.join(column.sql for column in body.header.columns)}, beyond]"
    found = body.engine.rows(f"""
        WITH numbered AS NOT MATERIALIZED (SELECT *, row_number() OVER () AS n FROM {body.rows})
        SELECT list_transform({cells}, lambda cell: coalesce(trim(cell), '')) AS cells,
            n > (SELECT max(n) FROM numbered WHERE t NOTNULL)
        FROM numbered
        WHERE t ISNULL AND array_to_string(cells, '') NOT IN {literals(["", LAST_LINE])}
        ORDER BY n LIMIT {_MAX_ASIDES + 1}
    """)
    asides = [Row(0, 0, [cell.strip() for cell in cells]) for cells, _ in found]
    for row, (_, closing) in zip(asides, found, strict=True):
        if not _is_harmless(body, row, closing):
            raise _fault(body, row)
    check_limit(len(asides), _MAX_ASIDES, "rows without a date", "remove them")
    return asides


def _is_harmless(body: TimedBody, row: Row, closing: bool) -> bool:
    """A blank row, a comment, the header again, a total, or a footnote below the last date."""
    filled, header = _filled(row), body.header.row
    if not filled or row.cells[0].startswith("# ") or (header and filled == _filled(header)):
        return True
    return not body.time_of(row)[:1].isdigit() and (closing or any(map(names_total, filled)))


def _fault(body: TimedBody, row: Row) -> DataError:
    def is_it(other: Row) -> bool:
        return _filled(other) == _filled(row)

    if row.cells[-1]:
        return body.too_many_cells(body.find(is_it))
    time = body.time_of(row)
    if time == body.times[0].heading != "":
        return DataError(f"{body.find(is_it)} starts a second table; send one table in a file")
    fault = f"{time!r:.60} is not a date like the others ({body.format.name})"
    place = body.find(is_it, body.times[0])
    return DataError(f"{place}: {fault if time else 'the date is missing'}; mend or remove the row")


def _filled(row: Row) -> list[str]:
    return list(filter(None, row.cells))


def _shown(row: Row) -> str:
    place = f"row {row.number}" if row.number else "a row without a date"
    return f"{place}: {', '.join(_filled(row))[:80]}"
