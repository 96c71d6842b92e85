"""Reading the inputs and results that jobs have stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Row, Table, func, select

from app.errors import Conflict, InvalidRequest, NotFound
from app.jobs.records import Input, Job, Options, Status
from app.store.database import Database
from app.store.encoding import unpack
from app.store.tables import inputs, jobs, results
from core.arrays import PlainData

_BATCH_ROWS = 250


@dataclass(frozen=True)
class StoredResult:
    position: int
    key: str
    succeeded: bool
    document: str  # the result as JSON
    packed_state: bytes | None

    @property
    def state(self) -> PlainData:
        return unpack(self.packed_state) if self.packed_state else {}


@dataclass(frozen=True)
class StoredFit:
    """All that is kept for one series or user whose fit succeeded."""

    input: Input
    document: dict[str, Any]
    model: dict[str, Any]
    state: PlainData


class Archive:
    """Reads in batches and holds no connection in between, so a caller may take its time."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def job(self, job_id: str, options: type[Options]) -> Job[Options]:
        query = select(jobs.c.options, jobs.c.summary, jobs.c.context).where(jobs.c.id == job_id)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        if row is None or row.options is None:
            raise NotFound(f"There is no job {job_id} any more.")
        return Job(
            job_id,
            options.model_validate_json(row.options),
            orjson.loads(row.summary),
            unpack(row.context),
        )

    def holds(self, job_id: str) -> bool:
        with self._database.read() as connection:
            return connection.scalar(select(jobs.c.id).where(jobs.c.id == job_id)) is not None

    def inputs(self, job_id: str, start: int = 0, stop: int | None = None) -> Iterator[Input]:
        """The inputs at positions `start` to `stop`, in order."""
        within = [] if stop is None else [inputs.c.position < stop]
        for row in self._scan(inputs, ["key", "size", "data"], job_id, start, within, _BATCH_ROWS):
            yield Input(row.key, unpack(row.data), row.size)

    def results(
        self,
        job_id: str,
        start: int = 0,
        *,
        key: str | None = None,
        label: int | None = None,
        batch: int = _BATCH_ROWS,
    ) -> Iterator[StoredResult]:
        """The results from position `start` on, in order. An unknown `key` is refused at once."""
        filters = [] if label is None else [results.c.label == label]
        if key is not None:
            filters.append(results.c.position == self._locate(job_id, key))
        columns = ["key", "status", "document", "state"]
        rows = self._scan(results, columns, job_id, start, filters, min(batch, _BATCH_ROWS))
        return (
            StoredResult(r.position, r.key, r.status == Status.SUCCEEDED, r.document, r.state)
            for r in rows
        )

    def keys(
        self, job_id: str, search: str, status: str | None, limit: int
    ) -> tuple[list[Row[Any, Any]], int]:
        """Keys that contain `search`, an exact match first, with their status; and how many."""
        matching = [results.c.job_id == job_id, results.c.key.icontains(search, autoescape=True)]
        if status:
            matching.append(results.c.status == status)
        query = select(results.c.key, results.c.status).where(*matching)
        order = func.lower(results.c.key) != func.lower(search), results.c.position
        with self._database.read() as connection:
            found = list(connection.execute(query.order_by(*order).limit(limit)))
            return found, connection.scalar(select(func.count()).where(*matching)) or 0

    def input(self, job_id: str, key: str | None) -> Input:
        """One input. The key may be left out when the job has no other."""
        return self._input_at(job_id, self._locate(job_id, key))

    def fit(self, job_id: str, key: str | None) -> StoredFit:
        """One input with its fit. The key may be left out when the job has no other."""
        position = self._locate(job_id, key)
        row = self._row_at(results, job_id, position)
        document = orjson.loads(row.document)
        if row.status != Status.SUCCEEDED:
            raise Conflict(f"{row.key!r} has no fit: {document['error']['detail']}")
        return StoredFit(
            self._input_at(job_id, position),
            document,
            orjson.loads(row.model or "{}"),
            unpack(row.state) if row.state else {},
        )

    def _input_at(self, job_id: str, position: int) -> Input:
        row = self._row_at(inputs, job_id, position)
        return Input(row.key, unpack(row.data), row.size)

    def _row_at(self, table: Table, job_id: str, position: int) -> Row[Any]:
        query = select(table).where(table.c.job_id == job_id, table.c.position == position)
        with self._database.read() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise NotFound(f"There is no job {job_id} any more.")
        return row

    def _locate(self, job_id: str, key: str | None) -> int:
        query = select(inputs.c.position, inputs.c.key).where(inputs.c.job_id == job_id).limit(2)
        if key is not None:
            query = query.where(inputs.c.key == key)
        with self._database.read() as connection:
            found = connection.execute(query).all()
        if len(found) > 1:
            raise InvalidRequest(
                f"This job has several results. Give a unique_id or user, such as {found[0].key!r}."
            )
        if not found:
            raise NotFound(
                f"This job has no result for {key!r}. In a query, write + as %2B and # as %23."
            )
        return found[0].position

    def _scan(
        self,
        table: Table,
        columns: Sequence[str],
        job_id: str,
        start: int,
        filters: Sequence[ColumnElement[bool]],
        batch: int,
    ) -> Iterator[Row[Any]]:
        query = (
            select(table.c.position, *(table.c[name] for name in columns))
            .where(table.c.job_id == job_id, *filters)
            .order_by(table.c.position)
            .limit(batch)
        )
        while True:
            with self._database.read() as connection:
                rows = connection.execute(query.where(table.c.position >= start)).all()
            yield from rows
            if len(rows) < batch:
                return
            start = rows[-1].position + 1
