"""JSON answers, and the problem document that every error becomes."""

import logging
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.errors import InvalidRequest, Problem, Unavailable, as_problem
from app.schemas import invalid_request
from app.store.database import OUTAGES
from app.store.encoding import to_json
from core.errors import CoreError

log = logging.getLogger(__name__)

PROBLEM_MEDIA_TYPE = "application/problem+json"


class Json(Response):
    """Routes return this themselves, so that stored JSON and arrays pass straight through."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return to_json(content)


def problem_response(problem: Problem) -> Response:
    return Json(problem.document(), problem.status, problem.headers, PROBLEM_MEDIA_TYPE)


def handle_errors(application: FastAPI) -> None:
    for error in (Problem, CoreError):
        application.exception_handler(error)(_foreseen)
    for outage in OUTAGES:
        application.exception_handler(outage)(_outage)
    application.exception_handler(RequestValidationError)(_invalid_parameters)
    application.exception_handler(HTTPException)(_refused_by_router)
    application.exception_handler(ClientDisconnect)(_cut_short)


async def _foreseen(_request: Request, error: Exception) -> Response:
    return problem_response(as_problem(error))


async def _outage(_request: Request, error: Exception) -> Response:
    log.error("the database is unavailable", exc_info=error)
    return problem_response(
        Unavailable("The database cannot be reached, or its disk is full. Try again shortly.")
    )


async def _invalid_parameters(request: Request, error: RequestValidationError) -> Response:
    # Each location starts with "query" or "header", which the field's name makes plain.
    faults = [{**fault, "loc": fault["loc"][1:]} for fault in error.errors()]
    query_models = (field.field_info.annotation for field in _query_fields(request))
    known = [name for model in query_models for name in getattr(model, "model_fields", ())]
    return problem_response(invalid_request(faults, known))


def _query_fields(request: Request) -> list[Any]:
    return request.scope["route"].dependant.query_params


async def _refused_by_router(request: Request, error: HTTPException) -> Response:
    title = HTTPStatus(error.status_code).phrase
    detail = f"{request.method} {request.url.path}: {error.detail}. /docs lists the routes."
    document = {"type": "about:blank", "title": title, "status": error.status_code}
    return Json(document | {"detail": detail}, error.status_code, error.headers, PROBLEM_MEDIA_TYPE)


async def _cut_short(_request: Request, _error: Exception) -> Response:
    return problem_response(InvalidRequest("The connection closed before the body ended."))
