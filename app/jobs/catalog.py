"""Queries that find jobs, without their inputs or results."""

from typing import Any

import orjson
from sqlalchemy import Connection, Row, bindparam, func, select

from app.errors import Conflict, NotFound
from app.jobs.records import ACTIVE, Status
from app.store.tables import jobs

JobRow = Row[*tuple[Any, ...]]

_SHOWN = select(
    *jobs.c[
        "id", "kind", "name", "parent_id", "status", "stage", "done", "total", "error",
        "created_at", "started_at", "finished_at", "version",
    ]
).where(~jobs.c.deleted)  # fmt: skip
_BY_ID = _SHOWN.where(jobs.c.id == bindparam("id"))


def find(connection: Connection, job_id: str, kind: str | None = None) -> JobRow:
    row = connection.execute(_BY_ID, {"id": job_id}).first() if job_id.isalnum() else None
    if row is None:
        raise NotFound(f"There is no job {job_id}. GET /v1/jobs lists them.")
    if kind not in (None, row.kind):
        raise NotFound(f"Job {job_id} is one of the {row.kind}: see /v1/{row.kind}/{job_id}.")
    return row


def latest(connection: Connection, kind: str, name: str | None) -> JobRow:
    rows = listing(connection, kind=kind, status=Status.SUCCEEDED, name=name, before=None, limit=1)
    if not rows:
        named = f" named {name!r}" if name else ""
        raise NotFound(f"None of the {kind}{named} has succeeded yet.")
    return rows[0]


def require_success(job: JobRow) -> JobRow:
    if job.status in ACTIVE:
        raise Conflict(f"Job {job.id} is still {job.status}. Wait for it with ?wait=60.")
    if job.status != Status.SUCCEEDED:
        reason = orjson.loads(job.error)["detail"] if job.error else "It was cancelled."
        raise Conflict(f"Job {job.id} has no results. {reason}")
    return job


def listing(
    connection: Connection,
    *,
    kind: str | None,
    status: str | None,
    name: str | None,
    before: str | None,
    limit: int,
) -> list[JobRow]:
    """Jobs, newest first."""
    given = {"kind": kind, "status": status, "name": name}
    query = _SHOWN.where(*(jobs.c[column] == value for column, value in given.items() if value))
    if before:
        query = query.where(jobs.c.id < before)
    return list(connection.execute(query.order_by(jobs.c.id.desc()).limit(limit)))


def by_idempotency_key(connection: Connection, key: str) -> JobRow | None:
    query = select(jobs.c.id, jobs.c.request_digest).where(jobs.c.idempotency_key == key)
    return connection.execute(query).first()


def still_active(connection: Connection, job_ids: list[str]) -> set[str]:
    query = select(jobs.c.id).where(jobs.c.id.in_(job_ids), jobs.c.turn.is_not(None))
    return set(connection.scalars(query))


def backlog(connection: Connection) -> tuple[int, int]:
    """How many jobs are active, and the bytes of their requests."""
    query = select(func.count(), func.coalesce(func.sum(jobs.c.request_bytes), 0))
    count, size = connection.execute(query.where(jobs.c.turn.is_not(None))).one()
    return count, int(size)


def describe(job: JobRow) -> dict[str, Any]:
    """A job as clients see it."""
    return {
        "id": job.id,
        "kind": job.kind,
        "name": job.name,
        "parent": job.parent_id,
        "status": job.status,
        "stage": job.stage,
        "progress": {"done": job.done, "total": job.total},
        "error": job.error and orjson.Fragment(job.error),
        "created_at": job.created_at,
        "started_at": job.started_at,
        "finished_at": job.finished_at,
        "version": job.version,
    }
