"""Claiming a part, holding it by a lease, and finishing it exactly once."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, case, delete, func, select, update
from sqlalchemy.exc import IntegrityError

from app.errors import Problem
from app.jobs import counters, lifecycle, sources, uploads
from app.jobs.kind import Kind
from app.jobs.records import Intake, Job, Outcome, Status
from app.kinds import kind_of
from app.store.database import Database, clock
from app.store.encoding import pack, to_json_text
from app.store.tables import jobs, parts

_WAITING = parts.c.worker.is_(None)
# Jobs take turns: the one served longest ago is next, so a small job passes a large one.
_FAIREST_JOB = (
    select(jobs.c.id, jobs.c.kind, jobs.c.action, jobs.c.parent_id, jobs.c.file_query)
    .where(jobs.c.turn.is_not(None))
    .where(select(parts.c.start).where(parts.c.job_id == jobs.c.id, _WAITING).exists())
    .order_by(jobs.c.turn)
    .limit(1)
)
# Just after every other job's turn, since SQLite's clock stands still for a millisecond at a time.
_LAST_IN_LINE = (
    select(func.max(jobs.c.turn) + 1e-5).where(jobs.c.turn.is_not(None)).correlate(None)
).scalar_subquery()
_NEXT_TURN = case((clock() < _LAST_IN_LINE, _LAST_IN_LINE), else_=clock())


@dataclass(frozen=True)
class Claim:
    job_id: str
    kind_name: str
    action: str
    stage: str
    start: int
    stop: int
    attempt: int
    parent_id: str | None = None
    file_query: str | None = None

    @property
    def kind(self) -> Kind[Any]:
        """Looked up late, since a supervisor rarely needs the mathematics that this loads."""
        return kind_of(self.kind_name, self.action)

    @property
    def is_held(self) -> ColumnElement[bool]:
        """Selects the part's row for as long as no later attempt has taken it over."""
        return and_(
            parts.c.job_id == self.job_id,
            parts.c.stage == self.stage,
            parts.c.start == self.start,
            parts.c.attempt == self.attempt,
            ~_WAITING,
        )


class ClaimLost(Exception):
    """The job has ended or is gone, or the part has passed to another attempt."""


def parts_wait(database: Database) -> bool:
    with database.read() as connection:
        return connection.execute(_FAIREST_JOB).first() is not None


def claim(database: Database, worker: str, pid: int, lease_seconds: float) -> Claim | None:
    """Take the fairest waiting part, if there is one."""
    while True:
        with database.write() as connection:
            if (job := connection.execute(_FAIREST_JOB).first()) is None:
                return None
            started = func.coalesce(jobs.c.started_at, datetime.now(UTC))
            changes = {"turn": _NEXT_TURN, "status": Status.RUNNING, "started_at": started}
            if not lifecycle.lock_active(connection, job.id, **changes):
                continue
            waiting = and_(parts.c.job_id == job.id, _WAITING)
            first = select(func.min(parts.c.start)).where(waiting).correlate(None)
            taking = (
                update(parts)
                .where(waiting, parts.c.start == first.scalar_subquery())
                .values(worker=worker, pid=pid, attempt=parts.c.attempt + 1)
                .values(claimed_at=clock(), lease_until=clock() + lease_seconds)
                .returning(parts.c.stage, parts.c.start, parts.c.stop, parts.c.attempt)
            )
            if part := connection.execute(taking).first():
                place = part.stage, part.start, part.stop, part.attempt
                return Claim(job.id, job.kind, job.action, *place, job.parent_id, job.file_query)


def renew(database: Database, claim: Claim, lease_seconds: float) -> bool:
    """Extend the lease, and say whether the claim still holds."""
    renewal = update(parts).where(claim.is_held).values(lease_until=clock() + lease_seconds)
    with database.write() as connection:
        return connection.execute(renewal).rowcount == 1


def keep_sources(database: Database, claim: Claim, named: list[tuple[str, str]]) -> None:
    """Keep the jobs named in a body that was too large for the API to look into."""
    with database.write() as connection:
        if not lifecycle.lock_active(connection, claim.job_id):
            raise ClaimLost
        sources.keep(connection, claim.job_id, named)


def finish_reading(database: Database, claim: Claim, intake: Intake) -> bool:
    """Store a job's input. Like `finish`, say whether that started a stage."""
    with database.write() as connection:
        release(connection, claim)
        lifecycle.store_intake(connection, claim.kind, claim.job_id, intake)
        uploads.discard(connection, claim.job_id)
    return True


def finish(database: Database, claim: Claim, job: Job[Any], outcome: Outcome) -> bool:
    """Store a part's outcome in one transaction, and say whether that started another stage."""
    key_name = claim.kind.key(job.options)
    with database.write() as connection:
        # Results go in before the job is locked, so that workers do not queue to store theirs.
        try:
            lifecycle.store_results(connection, job.id, key_name, outcome.results)
        except IntegrityError as error:  # their foreign key found no job
            raise ClaimLost from error
        release(connection, claim, done=jobs.c.done + (claim.stop - claim.start))
        if outcome.summary or outcome.context:
            summary = to_json_text(job.summary | outcome.summary)
            context = pack(job.context | outcome.context)
            lifecycle.change(connection, job.id, summary=summary, context=context)
        if failures := sum(result.error is not None for _, result in outcome.results.values()):
            counters.add(connection, claim.kind_name, {counters.FAILED_RESULTS: failures})
        remaining = select(parts.c.start).where(parts.c.job_id == job.id).limit(1)
        if connection.scalar(remaining) is not None:
            return False
        return lifecycle.advance(connection, claim.kind, job.id, job.options, claim.stage)


def fail_job(database: Database, claim: Claim, problem: Problem) -> bool:
    with database.write() as connection:
        release(connection, claim)
        lifecycle.end(connection, claim.job_id, Status.FAILED, problem)
    return False


def release(connection: Connection, claim: Claim, **job_changes: Any) -> None:
    """Lock the job and remove the claimed part, or raise `ClaimLost` to roll everything back."""
    if not lifecycle.lock_active(connection, claim.job_id, **job_changes):
        raise ClaimLost
    if connection.execute(delete(parts).where(claim.is_held)).rowcount != 1:
        raise ClaimLost
