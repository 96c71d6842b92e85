"""Liveness, readiness and metrics."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from app import VERSION
from app.errors import Unavailable
from app.jobs import roster
from app.jobs.metrics import JobMetrics
from app.schemas import Reply
from app.web.dependencies import Service
from app.web.responses import Json

router = APIRouter(tags=["health"])


class Health(Reply):
    status: str
    version: str


@router.get("/healthz", response_model=Health)
async def liveness() -> Response:
    """The process lives. Neither the database nor the broker is asked."""
    return Json({"status": "alive", "version": VERSION})


@router.get("/readyz", response_model=Health)
def readiness(services: Service) -> Response:
    """A job sent now would run: the database, the broker and a worker all answer."""
    with services.database.read() as connection:
        if not roster.live_processes(connection):
            raise Unavailable("No worker is running yet. `tagtide worker` starts one.")
    if not services.waker.is_reachable():
        raise Unavailable("The broker cannot be reached. Jobs are kept, and run when it is back.")
    return Json({"status": "ready", "version": VERSION})


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(services: Service) -> Response:
    """The queue, job times and failures of the whole deployment, for Prometheus."""
    return Response(generate_latest(JobMetrics(services.database)), media_type=CONTENT_TYPE_LATEST)
