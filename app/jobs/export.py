"""All of a job's results as one long table, in CSV or as flat JSON."""

import csv
import io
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

Columns = list[list[Any]]


class Export:
    def __init__(self, archive: Archive, kind: Kind[Any], job: Job[Any], query: PageQuery) -> None:
        self._archive, self._kind, self._job = archive, kind, job
        self._results = rendered(archive, kind, job, query, _RESULTS_AT_ONCE)
        self._header = [kind.key(job.options), *kind.columns(job), "error"]

    def as_csv(self) -> Iterator[bytes]:
        yield _csv_lines([_as_text(self._header)])
        for columns in self._batches():
            yield _csv_lines(zip(*map(_as_text, columns), strict=True))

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


def _as_text(cells: list[Any]) -> list[Any]:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if str not in map(type, cells):
        return cells
    return [f"'{c}" if type(c) is str and c.startswith(_FORMULA_STARTS) else c for c in cells]


def _csv_lines(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
