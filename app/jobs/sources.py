"""Keeping the jobs that an active job draws on from being deleted under it."""

from collections.abc import Iterable

from sqlalchemy import Connection, insert, select

from app.jobs import catalog
from app.store.tables import jobs, sources


def keep(connection: Connection, job_id: str, named: Iterable[tuple[str, str]]) -> None:
    """Keep each named job, by kind and id, until this one ends. Each must have succeeded."""
    kept = set(connection.scalars(select(sources.c.source_id).where(sources.c.job_id == job_id)))
    for kind, source_id in sorted(set(named)):
        if source_id not in kept:
            # The lock makes a rival DELETE wait, and then see that the source is in use.
            connection.execute(select(jobs.c.id).where(jobs.c.id == source_id).with_for_update())
            catalog.require_success(catalog.find(connection, source_id, kind))
            connection.execute(insert(sources), {"job_id": job_id, "source_id": source_id})
