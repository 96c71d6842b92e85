"""Jobs of any kind, without their results."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from app.jobs import catalog, removal
from app.jobs.lookup import find_job
from app.jobs.queries import ListQuery, WaitQuery
from app.jobs.records import ACTIVE
from app.jobs.replies import JobList, JobReply
from app.web.dependencies import Service
from app.web.responses import Json

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])


@router.get("/{job_id}", response_model=JobReply)
async def poll(
    request: Request, services: Service, job_id: str, query: Annotated[WaitQuery, Query()]
) -> Response:
    """One job's status and progress."""
    job = await run_in_threadpool(find_job, services, None, job_id)
    if query.wait and job.status in ACTIVE:
        await request.app.state.watcher.wait(job_id, query.wait)
        job = await run_in_threadpool(find_job, services, None, job_id)
    return Json(catalog.describe(job))


@router.get("", response_model=JobList)
def listing(services: Service, query: Annotated[ListQuery, Query()]) -> Response:
    """Jobs, newest first."""
    filters = query.model_dump(exclude={"limit"})
    with services.database.read() as connection:
        found = catalog.listing(connection, **filters, limit=query.limit + 1)
    shown, following = found[: query.limit], None
    if len(found) > len(shown):
        kept = query.model_dump(exclude_defaults=True)
        following = f"{router.prefix}?{urlencode(kept | {'before': shown[-1].id})}"
    return Json({"jobs": [catalog.describe(job) for job in shown], "next": following})


@router.post("/{job_id}/cancel", response_model=JobReply)
def cancel(services: Service, job_id: str) -> Response:
    """Stop a job that has not ended."""
    job = find_job(services, None, job_id)
    return Json(catalog.describe(removal.cancel(services.database, job.id)))


@router.delete("/{job_id}", status_code=204)
def delete(services: Service, job_id: str) -> None:
    """Remove a job with all that it stored, stopping it first if need be."""
    removal.remove(services.database, find_job(services, None, job_id).id)
