"""What routes ask FastAPI to hand them."""

from collections.abc import Awaitable, Callable
from typing import Annotated, TypeVar

from fastapi import Depends, Path, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from app.errors import TooLarge
from app.schemas import checked_against
from app.services import Services

MAX_QUESTION_BYTES = 4 * 2**20

Body = TypeVar("Body", bound=BaseModel)


async def _services(request: Request) -> Services:
    return request.app.state.services


Service = Annotated[Services, Depends(_services)]
JobId = Annotated[
    str, Path(description="A job's id, or `latest` with `?name=`.", examples=["latest"])
]


def json_body(schema: type[Body]) -> Callable[[Request], Awaitable[Body]]:
    """A dependency that reads a small JSON body, whatever content type curl gave it."""

    async def read(request: Request) -> Body:
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if len(body) > MAX_QUESTION_BYTES:
                raise TooLarge(f"This request may have {MAX_QUESTION_BYTES:,} bytes. Ask for less.")
        with checked_against(schema):
            return await run_in_threadpool(schema.model_validate_json, body or b"{}")

    return read
