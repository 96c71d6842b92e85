"""Cancelling and deleting jobs, on request or once they are past the retention period."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import and_, delete, or_, select, text

from app.errors import Conflict
from app.jobs import catalog, lifecycle
from app.jobs.catalog import JobRow
from app.jobs.records import Status
from app.store.database import Database
from app.store.tables import jobs, sources

_EXPIRED_AT_ONCE = 500
_UNUSED = ~select(sources.c.job_id).where(sources.c.source_id == jobs.c.id).exists()


def cancel(database: Database, job_id: str) -> JobRow:
    with database.write() as connection:
        lifecycle.end(connection, job_id, Status.CANCELLED)
        job = catalog.find(connection, job_id)
    if job.status != Status.CANCELLED:
        raise Conflict(f"Job {job_id} has already {job.status}. DELETE it to remove it.")
    return job


def remove(database: Database, job_id: str) -> None:
    """Delete a job with all that it stored. One that an active job draws on is hidden till then."""
    with database.write() as connection:
        lifecycle.end(connection, job_id, Status.CANCELLED)
        lifecycle.change(connection, job_id, deleted=True, idempotency_key=None)
    _purge(database, job_id)


def purge_hidden(database: Database) -> None:
    with database.read() as connection:
        hidden = connection.scalars(select(jobs.c.id).where(text("deleted"), _UNUSED)).all()
    for job_id in hidden:
        _purge(database, job_id)


def expire(database: Database, days: float) -> None:
    """Delete jobs that ended over `days` ago, but for those that `latest?name=` gives."""
    newer = jobs.alias()
    superseded = select(newer.c.id).where(
        and_(newer.c.name == jobs.c.name, newer.c.kind == jobs.c.kind, newer.c.id > jobs.c.id),
        and_(newer.c.status == Status.SUCCEEDED, ~newer.c.deleted),
    )
    expired = select(jobs.c.id).where(
        jobs.c.finished_at < datetime.now(UTC) - timedelta(days=days),
        or_(jobs.c.name.is_(None), jobs.c.status != Status.SUCCEEDED, superseded.exists()),
    )
    with database.read() as connection:
        job_ids = connection.scalars(expired.limit(_EXPIRED_AT_ONCE)).all()
    for job_id in job_ids:
        remove(database, job_id)


def _purge(database: Database, job_id: str) -> None:
    with database.write() as connection:
        connection.execute(delete(jobs).where(jobs.c.id == job_id, _UNUSED))
