"""Taking back parts that will not be finished, and failing the input that keeps causing it."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from app.errors import NotFound, Problem, ProcessLost, TimedOut
from app.jobs import claims, counters, lifecycle, planning
from app.jobs.archive import Archive
from app.jobs.claims import Claim, ClaimLost
from app.jobs.records import Outcome, Result
from app.logs import fields
from app.store.database import Database, clock
from app.store.tables import jobs, parts

log = logging.getLogger(__name__)


class Loss(IntEnum):
    """Why a part was not finished. The value is the blame that the part takes for it."""

    RESTART = 0
    # A whole worker vanished. That is hardly ever the part's fault, but it is when the part
    # exhausts a container's memory, and it must not do so for ever.
    LAPSE = 1
    CRASH = 10
    TIMEOUT = 30


_BLAME_TO_SPLIT = 10
_BLAME_TO_FAIL = 30
_PIECES = 8


@dataclass(frozen=True)
class RunningPart:
    claim: Claim
    pid: int
    seconds: float
    blame: int


def held_by(database: Database, worker: str) -> list[RunningPart]:
    return _running(database, parts.c.worker == worker)


def lapsed(database: Database) -> list[RunningPart]:
    return _running(database, parts.c.lease_until < clock())


def all_running(database: Database) -> list[RunningPart]:
    return _running(database, parts.c.lease_until.is_not(None))


def take_back(database: Database, part: RunningPart, loss: Loss) -> None:
    """Queue a part again: as it was, or in pieces. One that cannot be split further fails."""
    claim, blame = part.claim, part.blame + loss
    with suppress(ClaimLost, NotFound):  # it was finished, cancelled or deleted meanwhile
        if blame >= _BLAME_TO_FAIL and claim.stop - claim.start <= 1:
            _give_up(database, claim, _explain(loss))
        else:
            with database.write() as connection:
                _requeue(connection, claim, blame)
        where = {"job_id": claim.job_id, "stage": claim.stage, "start": claim.start}
        log.warning("part taken back", extra=fields(**where, cause=loss.name.lower()))


def _requeue(connection: Connection, claim: Claim, blame: int) -> None:
    claims.release(connection, claim)
    suspect = blame >= _BLAME_TO_SPLIT and claim.stop - claim.start > 1
    whole = [(claim.start, claim.stop)]
    ranges = planning.split(claim.start, claim.stop, _PIECES) if suspect else whole
    lifecycle.add_parts(
        connection, claim.job_id, claim.stage, ranges, claim.attempt, 0 if suspect else blame
    )
    counters.add(connection, claim.kind_name, {counters.LOST_PARTS: 1})


def _give_up(database: Database, claim: Claim, problem: Problem) -> None:
    if claim.start == claim.stop:  # the stage is of the whole job, so no one input is at fault
        claims.fail_job(database, claim, problem)
        return
    archive = Archive(database)
    job = archive.job(claim.job_id, claim.kind.options)
    culprits = enumerate(archive.inputs(job.id, claim.start, claim.stop), claim.start)
    failed = {position: (item.key, Result(error=problem)) for position, item in culprits}
    claims.finish(database, claim, job, Outcome(failed))


def _explain(loss: Loss) -> Problem:
    if loss is Loss.TIMEOUT:
        return TimedOut(
            "The work ran past the time limit. Send less data, choose a cheaper model, "
            "or raise TAGTIDE_PART_SECONDS."
        )
    return ProcessLost(
        "The process died each time it tried this, most likely for lack of memory. "
        "Send less data, or give the workers more memory."
    )


def _running(database: Database, condition: ColumnElement[Any]) -> list[RunningPart]:
    seconds = (clock() - parts.c.claimed_at).label("seconds")
    query = select(parts, jobs.c.kind, jobs.c.action, seconds).join(jobs).where(condition)
    with database.read() as connection:
        rows = connection.execute(query).all()
    return [
        RunningPart(
            Claim(r.job_id, r.kind, r.action, r.stage, r.start, r.stop, r.attempt),
            r.pid,
            r.seconds,
            r.blame,
        )
        for r in rows
    ]
