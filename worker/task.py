"""The one Celery task: claim a part, compute it, store the outcome."""

import logging
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import orjson

from app.errors import Problem, as_problem
from app.jobs import claims, intake, uploads
from app.jobs.claims import Claim, ClaimLost
from app.jobs.kind import WholeJob
from app.jobs.lifecycle import READ_STAGE
from app.jobs.records import Input, Intake, Outcome, Result
from app.logs import logging_with
from app.services import Services
from app.store.database import OUTAGES
from core.errors import CoreError
from worker.lease import Lease

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5

# Stores what was computed, and says whether that started a stage.
Ending = Callable[[], bool]


def work_on_a_part(services: Services, worker: str) -> None:
    try:
        lease_seconds = services.settings.lease_seconds
        if claim := claims.claim(services.database, worker, os.getpid(), lease_seconds):
            with logging_with(job_id=claim.job_id, stage=claim.stage):
                _work(services, claim)
    except ClaimLost:
        log.info("a part was cancelled or taken over, and its outcome is dropped")
    except OUTAGES:
        log.warning("the database is unavailable; the part will be queued again", exc_info=True)


def _work(services: Services, claim: Claim) -> None:
    with Lease(services, claim) as lease:
        # Passing the wake-up on keeps one message in the queue for as long as parts wait.
        if claims.parts_wait(services.database):
            services.waker.wake()
        try:
            ending = _compute(services, claim)
            lease.stop_guarding()
            started_a_stage = _store(ending, services.settings.lease_seconds)
        except (ClaimLost, *OUTAGES):
            raise
        except Exception as error:
            lease.stop_guarding()
            started_a_stage = claims.fail_job(services.database, claim, _explain(error))
    if started_a_stage:
        services.waker.wake()


def _compute(services: Services, claim: Claim) -> Ending:
    if claim.stage == READ_STAGE:
        return partial(claims.finish_reading, services.database, claim, _read(services, claim))
    job = services.archive.job(claim.job_id, claim.kind.options)
    (stage,) = (each for each in claim.kind.stages(job.options) if each.name == claim.stage)
    if isinstance(stage, WholeJob):
        outcome = stage.run(job, services.archive)
    else:
        run = stage.prepare(job)
        items = enumerate(services.archive.inputs(job.id, claim.start, claim.stop), claim.start)
        outcome = Outcome({position: (item.key, _alone(run, item)) for position, item in items})
    return partial(claims.finish, services.database, claim, job, outcome)


def _read(services: Services, claim: Claim) -> Intake:
    kind, archive, parent_id = claim.kind, services.archive, claim.parent_id
    with tempfile.NamedTemporaryFile(prefix="tagtide-") as file:
        uploads.copy_to(services.database, claim.job_id, file)
        path = Path(file.name)
        if claim.file_query is not None:
            return intake.take_file(kind, path, orjson.loads(claim.file_query), archive, parent_id)
        request = intake.parse_request(kind, path.read_bytes())
    claims.keep_sources(services.database, claim, kind.sources(request))
    return intake.take_request(kind, request, archive, parent_id)


def _alone(run: Callable[[Input], Result], item: Input) -> Result:
    """One input's failure is its own."""
    try:
        return run(item)
    except Exception as error:
        return Result(error=_explain(error))


def _explain(error: Exception) -> Problem:
    if not isinstance(error, Problem | CoreError):
        log.error("unforeseen failure", exc_info=error)
    return as_problem(error)


def _store(ending: Ending, patience: float) -> bool:
    """Outlast a short outage rather than do the work again."""
    deadline = time.monotonic() + patience
    while True:
        try:
            return ending()
        except OUTAGES:
            if time.monotonic() > deadline:
                raise
            time.sleep(_RETRY_SECONDS)
