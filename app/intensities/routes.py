"""`/v1/intensities`."""

from typing import Annotated, Literal

from fastapi import Query, Response

from app.intensities import examples, replies
from app.intensities.kind import Intensities
from app.intensities.summary import Summary
from app.intensities.users import stamps_of
from app.jobs.kind_routes import kind_router, table_response
from app.jobs.lookup import finished_job
from app.jobs.queries import JobQuery, PageQuery
from app.schemas import Text
from app.web.dependencies import JobId, Service
from app.web.openapi import FLAT_ROWS
from app.web.responses import Json


class UserPageQuery(PageQuery):
    user: Text | None = None
    """Only this user."""


class UserQuery(JobQuery):
    user: Text | None = None
    """It may be left out when the job has one user."""


class SummaryQuery(JobQuery):
    format: Literal["rows", "csv"] = "rows"


_KIND = Intensities()

router = kind_router(_KIND, UserPageQuery, replies.IntensityJob, examples.INTENSITIES)


@router.get("/{job_id}/history", response_model=replies.UserHistory)
def history(services: Service, job_id: JobId, query: Annotated[UserQuery, Query()]) -> Response:
    """One user's events in order of time, those outside the window included."""
    job = finished_job(services, _KIND, job_id, query.name)
    item = services.archive.input(job.id, query.user)
    stamps = stamps_of(item)
    return Json({"user": item.key, "timestamps": stamps[stamps.sort_keys().argsort()].labels()})


@router.get(
    "/{job_id}/summary",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}, "application/json": {"schema": FLAT_ROWS}}}},
)
def summary(services: Service, job_id: JobId, query: Annotated[SummaryQuery, Query()]) -> Response:
    """One row for each user: events, hyperparameters, sittings and outlook."""
    job = finished_job(services, _KIND, job_id, query.name)
    return table_response(services, Summary(), job, PageQuery(format=query.format))
