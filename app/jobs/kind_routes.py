"""The routes that every kind of job has: making one, and reading its results."""

from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from app.files import FileOptions
from app.jobs import catalog
from app.jobs.export import Export
from app.jobs.kind import Kind
from app.jobs.lookup import LATEST, find_job
from app.jobs.pages import page
from app.jobs.queries import KeysQuery, PageQuery, Wait
from app.jobs.receiving import receive
from app.jobs.records import ACTIVE, Job
from app.jobs.replies import KeyList, PageReply
from app.schemas import Text
from app.services import Services
from app.web.dependencies import JobId, Service
from app.web.openapi import FLAT_ROWS, Examples, job_request, reference_to
from app.web.responses import Json

WaitOption = Annotated[Wait, Query()]
IdempotencyKey = Annotated[
    Text | None, Header(description="Repeating a request with the same key gives the same job.")
]


def kind_router(
    kind: Kind[Any], page_query: type[PageQuery], reply: type[PageReply], examples: Examples
) -> APIRouter:
    """The router at `/v1/{kind}`, to which the kind adds its own sub-paths."""
    router = APIRouter(prefix=f"/v1/{kind.name}", tags=[kind.name])

    @router.post("", **_submission_docs(kind, reply, examples))
    async def create(
        request: Request,
        services: Service,
        wait: WaitOption = 0,
        idempotency_key: IdempotencyKey = None,
    ) -> Response:
        return await _submit(request, services, kind, None, wait, idempotency_key)

    formats = {
        "text/csv": {},
        "application/json": {"schema": {"anyOf": [reference_to(reply), FLAT_ROWS]}},
    }

    @router.get("/{job_id}", response_class=Response, responses={200: {"content": formats}})
    async def results(
        request: Request,
        services: Service,
        job_id: JobId,
        query: Annotated[page_query, Query()],  # type: ignore[valid-type]
    ) -> Response:
        """The job, with a page of its results in input order once it has succeeded."""
        asked: PageQuery = query
        if asked.wait and job_id != LATEST:  # the latest has always ended
            job = await run_in_threadpool(find_job, services, kind.name, job_id)
            if job.status in ACTIVE:
                await request.app.state.watcher.wait(job_id, asked.wait)
        return await run_in_threadpool(_answer, services, kind, job_id, asked)

    @router.get("/{job_id}/keys", response_model=KeyList)
    def keys(services: Service, job_id: JobId, query: Annotated[KeysQuery, Query()]) -> Response:
        """The ids of the job's series or users, in input order: what a picker searches."""
        job = catalog.require_success(find_job(services, kind.name, job_id, query.name))
        found, total = services.archive.keys(job.id, query.search, query.status, query.limit)
        listed = [{"key": key, "status": status} for key, status in found]
        return Json({"keys": listed, "total": total})

    return router


def add_action(
    router: APIRouter, kind: Kind[Any], reply: type[PageReply], examples: Examples
) -> None:
    """Add the route that makes a job from a parent, at `/{id}/{action}`."""
    path = f"/{{job_id}}/{kind.action}"

    @router.post(path, name=kind.action, **_submission_docs(kind, reply, examples))
    async def act(
        request: Request,
        services: Service,
        job_id: JobId,
        name: Annotated[Text | None, Query(description="With `latest`: the parent's name.")] = None,
        wait: WaitOption = 0,
        idempotency_key: IdempotencyKey = None,
    ) -> Response:
        parent = await run_in_threadpool(find_job, services, kind.name, job_id, name)
        parent_id = catalog.require_success(parent).id
        return await _submit(request, services, kind, parent_id, wait, idempotency_key)


async def _submit(
    request: Request,
    services: Services,
    kind: Kind[Any],
    parent_id: str | None,
    wait: float,
    idempotency_key: str | None,
) -> Response:
    job_id = await receive(request, services, kind, parent_id, idempotency_key)
    await request.app.state.watcher.wait(job_id, wait)
    return await run_in_threadpool(_accepted, services, kind, job_id, wait > 0)


def _accepted(services: Services, kind: Kind[Any], job_id: str, waited: bool) -> Response:
    row = find_job(services, kind.name, job_id)
    status = 200 if waited and row.status not in ACTIVE else 202
    location = {"Location": f"/v1/{kind.name}/{job_id}"}
    return Json(page(services.archive, kind, row, PageQuery()), status, location)


def _answer(services: Services, kind: Kind[Any], job_id: str, query: PageQuery) -> Response:
    row = find_job(services, kind.name, job_id, query.name)
    if query.format == "json":
        return Json(page(services.archive, kind, row, query))
    job = services.archive.job(catalog.require_success(row).id, kind.options)
    return table_response(services, kind, job, query)


def table_response(
    services: Services, kind: Kind[Any], job: Job[Any], query: PageQuery
) -> Response:
    """Stream the selected results as CSV or flat rows."""
    export = Export(services.archive, kind, job, query)
    if query.format == "rows":
        return StreamingResponse(export.as_rows(), media_type="application/json")
    download = {"Content-Disposition": f'attachment; filename="{kind.name}-{job.id}.csv"'}
    return StreamingResponse(export.as_csv(), media_type="text/csv", headers=download)


def _submission_docs(kind: Kind[Any], reply: type[PageReply], examples: Examples) -> dict[str, Any]:
    extra = job_request(kind.request, examples, kind.query, FileOptions)
    if kind.action:  # there `name` picks the parent
        extra["parameters"] = [each for each in extra["parameters"] if each["name"] != "name"]
    return {
        "description": kind.__doc__,
        "status_code": 202,
        "response_model": reply,
        "response_description": "The job, at the URL in `Location`.",
        "responses": {200: {"model": reply, "description": "The job ended within `wait`."}},
        "openapi_extra": extra,
    }
