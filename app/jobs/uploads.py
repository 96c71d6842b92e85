"""Bodies that wait in the database, in chunks, for a worker to read them."""

from typing import IO

from sqlalchemy import Connection, delete, func, insert, select

from app.store.database import Database, clock
from app.store.tables import jobs, uploads

CHUNK_BYTES = 4 * 2**20
_ABANDONED_SECONDS = 3_600


def add_chunk(connection: Connection, job_id: str, position: int, data: bytes) -> None:
    chunk = insert(uploads).values(job_id=job_id, position=position, received_at=clock())
    connection.execute(chunk, {"data": data})


def copy_to(database: Database, job_id: str, file: IO[bytes]) -> None:
    of_job = uploads.c.job_id == job_id
    with database.read() as connection:
        positions = select(uploads.c.position).where(of_job).order_by(uploads.c.position)
        for position in connection.scalars(positions).all():
            chunk = select(uploads.c.data).where(of_job, uploads.c.position == position)
            file.write(connection.scalar(chunk) or b"")
    file.flush()


def discard(connection: Connection, job_id: str) -> None:
    connection.execute(delete(uploads).where(uploads.c.job_id == job_id))


def discard_abandoned(database: Database) -> None:
    """Remove what was received by an API process that died before it made the job."""
    abandoned = (
        select(uploads.c.job_id)
        .where(~select(jobs.c.id).where(jobs.c.id == uploads.c.job_id).exists())
        .group_by(uploads.c.job_id)
        .having(func.max(uploads.c.received_at) < clock() - _ABANDONED_SECONDS)
    )
    with database.read() as connection:
        for job_id in connection.scalars(abandoned).all():
            discard(connection, job_id)
