"""How a job moves from stage to stage and ends.

Every function works inside the caller's transaction. A job's row is always locked before its
parts are touched, which orders all changes to one job and rules out deadlocks among them.
"""

import logging
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from app import VERSION
from app.errors import Problem
from app.jobs import counters, planning, uploads
from app.jobs.kind import EachInput, Kind
from app.jobs.records import Intake, Result, Status
from app.logs import fields
from app.schemas import JobOptions
from app.store.database import upsert
from app.store.encoding import pack, to_json_text
from app.store.tables import inputs, jobs, parts, results, sources

log = logging.getLogger(__name__)

READ_STAGE = "read"
_INSERT_ROWS = 2_000


def lock_active(connection: Connection, job_id: str, **changes: Any) -> bool:
    """Lock a job's row and apply `changes`, unless the job has ended or is gone."""
    still_active = update(jobs).where(jobs.c.id == job_id, jobs.c.turn.is_not(None))
    return connection.execute(still_active.values(changes or {"turn": jobs.c.turn})).rowcount == 1


def change(connection: Connection, job_id: str, **changes: Any) -> None:
    connection.execute(update(jobs).where(jobs.c.id == job_id), changes)


def add_parts(
    connection: Connection,
    job_id: str,
    stage: str,
    ranges: Iterable[tuple[int, int]],
    attempt: int = 0,
    blame: int = 0,
) -> None:
    shared = {"job_id": job_id, "stage": stage, "attempt": attempt, "blame": blame}
    connection.execute(insert(parts), [shared | {"start": a, "stop": b} for a, b in ranges])


def store_intake(connection: Connection, kind: Kind[Any], job_id: str, intake: Intake) -> None:
    """Store a job's input and start its first stage."""
    for start in range(0, len(intake.inputs), _INSERT_ROWS):
        batch = enumerate(intake.inputs[start : start + _INSERT_ROWS], start)
        rows = [
            {"job_id": job_id, "position": at, "key": i.key, "size": i.size, "data": pack(i.data)}
            for at, i in batch
        ]
        connection.execute(insert(inputs), rows)
    change(
        connection,
        job_id,
        name=intake.options.name,
        total=len(intake.inputs),
        options=intake.options.model_dump_json(),
        summary=to_json_text(intake.summary),
        context=pack(intake.context),
    )
    advance(connection, kind, job_id, intake.options, READ_STAGE)


def store_results(
    connection: Connection, job_id: str, key_name: str, found: dict[int, tuple[str, Result]]
) -> None:
    """Store results, over those that an earlier stage left at the same positions."""
    statement = upsert(connection, results)
    replaced = ("status", "label", "document", "model", "state")
    statement = statement.on_conflict_do_update(
        index_elements=["job_id", "position"],
        set_={name: statement.excluded[name] for name in replaced},
    )
    positions = sorted(found)
    for start in range(0, len(positions), _INSERT_ROWS):
        rows = [
            {"job_id": job_id, "position": position, **_result_row(key_name, *found[position])}
            for position in positions[start : start + _INSERT_ROWS]
        ]
        connection.execute(statement, rows)


def _result_row(key_name: str, key: str, result: Result) -> dict[str, Any]:
    status = Status.FAILED if result.error else Status.SUCCEEDED
    error = result.error and result.error.document()
    document = {key_name: key, "status": status, "error": error, "notes": result.notes}
    return {
        "key": key,
        "status": status,
        "label": result.label,
        "document": to_json_text(document | result.fields),
        "model": to_json_text(result.model),
        "state": None if result.state is None else pack(result.state),
    }


def advance(
    connection: Connection, kind: Kind[Any], job_id: str, options: JobOptions, finished: str
) -> bool:
    """Start the stage after the `finished` one, or end the job. Say whether there is more."""
    stages = kind.stages(options)
    following = [READ_STAGE, *(stage.name for stage in stages)].index(finished)
    if following == len(stages):
        end(connection, job_id, Status.SUCCEEDED)
        return False
    stage = stages[following]
    if isinstance(stage, EachInput):
        sizes = select(inputs.c.size).where(inputs.c.job_id == job_id).order_by(inputs.c.position)
        ranges = planning.cut([stage.seconds(options, size) for size in connection.scalars(sizes)])
        change(connection, job_id, stage=stage.name, done=0)
    else:
        ranges = [(0, 0)]
        change(connection, job_id, stage=stage.name)
    add_parts(connection, job_id, stage.name, ranges)
    return True


def end(connection: Connection, job_id: str, status: Status, error: Problem | None = None) -> None:
    """End a job that is still active, and drop what only an active job needs."""
    now = datetime.now(UTC)
    ending = (
        update(jobs)
        .where(jobs.c.id == job_id, jobs.c.turn.is_not(None))
        .values(status=status, stage=None, turn=None, finished_at=now, version=VERSION)
        .values(error=to_json_text(error and error.document()))
        .values(done=jobs.c.total if status == Status.SUCCEEDED else jobs.c.done)
        .returning(jobs.c.kind, jobs.c.created_at)
    )
    if (job := connection.execute(ending).first()) is None:
        return
    connection.execute(delete(parts).where(parts.c.job_id == job_id))
    connection.execute(delete(sources).where(sources.c.job_id == job_id))
    uploads.discard(connection, job_id)
    seconds = (now - job.created_at.replace(tzinfo=UTC)).total_seconds()
    counters.count_ending(connection, job.kind, status, seconds)
    log.info("job ended", extra=fields(job_id=job_id, status=status, seconds=round(seconds, 3)))
