"""All of a job's results as one long table, in CSV or as flat JSON."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import orjson

from app.errors import NotFound
from app.jobs.archive import Archive
from app.jobs.kind import Kind, Table
from app.jobs.pages import rendered
from app.jobs.queries import PageQuery
from app.jobs.records import Job
from app.store.encoding import to_json

_RESULTS_AT_ONCE = 250
_ROWS_AT_ONCE = 10_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')

Columns = list[list[Any]]


class Export:
    def __init__(self, archive: Archive, kind: Kind[Any], job: Job[Any], query: PageQuery) -> None:
        self._archive, self._kind, self._job = archive, kind, job
        self._results = rendered(archive, kind, job, query, _RESULTS_AT_ONCE)
        self._header = [kind.key(job.options), *kind.columns(job), "error"]

    def as_csv(self) -> Iterator[bytes]:
        yield _csv_lines([[name] for name in self._header])
        yield from map(_csv_lines, self._batches())

    def as_rows(self) -> Iterator[bytes]:
        yield b"["
        for number, columns in enumerate(self._batches()):
            rows = [dict(zip(self._header, row, strict=True)) for row in zip(*columns, strict=True)]
            yield b"," * bool(number) + to_json(rows)[1:-1]
        yield b"]"

    def _batches(self) -> Iterator[Columns]:
        batch: Columns = [[] for _ in self._header]
        for _, document in self._results:
            for column, cells in zip(batch, self._columns(orjson.loads(document)), strict=True):
                column += cells
            if len(batch[0]) >= _ROWS_AT_ONCE:
                yield batch
                batch = [[] for _ in self._header]
        if batch[0]:
            yield batch
        # A table that a DELETE cut short must break off, not end as if it were whole.
        if not self._archive.holds(self._job.id):
            raise NotFound(f"Job {self._job.id} was deleted while it was being read.")

    def _columns(self, result: dict[str, Any]) -> Columns:
        error = result["error"]
        table: Table = {"error": error["detail"]} if error else self._kind.table(self._job, result)
        cells = [result[self._header[0]], *(table.get(name) for name in self._header[1:])]
        cells = [cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in cells]
        rows = max((len(cell) for cell in cells if isinstance(cell, list)), default=1)
        return [cell if isinstance(cell, list) else [cell] * rows for cell in cells]


def _csv_lines(columns: Columns) -> bytes:
    """By columns, since writing numbers as JSON is several times faster than the csv module."""
    return b"\r\n".join(map(b",".join, zip(*map(_csv_cells, columns), strict=True))) + b"\r\n"


def _csv_cells(cells: list[Any]) -> Iterable[bytes]:
    if str not in map(type, cells):
        return to_json(cells)[1:-1].replace(b"null", b"").split(b",")
    written = {cell: _csv_cell(cell) for cell in set(cells)}
    return map(written.__getitem__, cells)


def _csv_cell(cell: Any) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if not isinstance(cell, str):
        return b"" if cell is None else to_json(cell)
    if cell.startswith(_FORMULA_STARTS):
        cell = f"'{cell}"
    return ('"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell).encode()
