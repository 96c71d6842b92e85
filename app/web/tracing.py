"""Give each request an id and a line in the log, and hide the cause of unforeseen errors."""

import logging
import re
import secrets
import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.errors import as_problem
from app.logs import fields, logging_with
from app.web.responses import problem_response

log = logging.getLogger(__name__)

_USABLE_ID = re.compile(r"[\w.-]{1,100}", re.ASCII)
_PROBES = ("/healthz", "/readyz", "/metrics")


class Tracing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        offered = Headers(scope=scope).get("x-request-id", "")
        request_id = offered if _USABLE_ID.fullmatch(offered) else secrets.token_hex(8)
        added = [(b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")]
        started, status = time.perf_counter(), None

        async def send_traced(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message.get("headers", ()), *added]
            await send(message)

        with logging_with(request_id=request_id):
            try:
                await self._app(scope, receive, send_traced)
            except Exception as error:
                if status is not None:  # too late for a document: the server cuts the answer off
                    raise
                log.exception("request failed")
                await problem_response(as_problem(error))(scope, receive, send_traced)
            _log_request(scope, status, time.perf_counter() - started)
        return None


def _log_request(scope: Scope, status: int | None, seconds: float) -> None:
    # The query is left out: it holds the names of users and series.
    line = fields(
        method=scope["method"], path=scope["path"], status=status, ms=round(1000 * seconds, 1)
    )
    log.log(logging.DEBUG if scope["path"] in _PROBES else logging.INFO, "request", extra=line)
