"""Receiving the body of a POST that makes a job, without holding a large one in memory."""

from collections.abc import AsyncIterator
from typing import Any

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from app.errors import InvalidRequest, TooLarge
from app.jobs import intake
from app.jobs.intake import FileQuery
from app.jobs.kind import Kind
from app.jobs.submission import Envelope, Submission
from app.jobs.uploads import CHUNK_BYTES
from app.services import Services

_MAX_FORM_FIELDS = 100
_MAX_FIELD_BYTES = 2**16


async def receive(
    request: Request,
    services: Services,
    kind: Kind[Any],
    parent_id: str | None,
    idempotency_key: str | None,
) -> str:
    """Make a job of the request, and return its id."""
    used_up = ("wait", "name") if parent_id else ("wait",)  # `name` has picked the parent
    options = [(k, v) for k, v in request.query_params.multi_items() if k not in used_up]
    announced = int(request.headers.get("content-length", 0))
    pieces = _within(request.stream(), announced, services.settings.max_file_bytes)
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type == "multipart/form-data":
        pieces = await _open_form(request, pieces, options)

    chunks = _in_chunks(pieces)
    chunk, last = await anext(chunks)
    is_json = intake.is_json_request(chunk, declared=media_type == "application/json")
    if is_json and options:
        hint = "beside a JSON body, options go in the body; only `wait` goes in the query"
        raise InvalidRequest.at(([name], hint) for name, _ in options)
    address = f"{request.url.path}?{request.query_params.get('name', '')}"
    file_query = None if is_json else _grouped(options)
    envelope = Envelope(kind, address, parent_id, file_query, idempotency_key)
    submission = Submission(services, envelope, announced)
    try:
        while not last:
            await run_in_threadpool(submission.add, chunk)
            chunk, last = await anext(chunks)
        return await run_in_threadpool(submission.commit, chunk)
    finally:
        if submission.has_chunks:
            await run_in_threadpool(submission.close)


async def _within(pieces: AsyncIterator[bytes], announced: int, limit: int) -> AsyncIterator[bytes]:
    received = 0
    while max(announced, received) <= limit:
        if (piece := await anext(pieces, None)) is None:
            return
        received += len(piece)
        yield piece
    raise TooLarge(f"A body may have {limit:,} bytes. Gzip the file, or split it.")


async def _open_form(
    request: Request, pieces: Any, options: list[tuple[str, str]]
) -> AsyncIterator[bytes]:
    """The form's file. Its other fields are added to `options`."""
    parser = MultiPartParser(
        request.headers,
        pieces,
        max_files=1,
        max_fields=_MAX_FORM_FIELDS,
        max_part_size=_MAX_FIELD_BYTES,
    )
    try:
        form = await parser.parse()
    except MultiPartException as error:
        raise InvalidRequest(f"The form cannot be read: {error.message}") from None
    if not isinstance(file := form.get("file"), UploadFile):
        await form.close()
        raise InvalidRequest.at([(["file"], "the form needs a file here, as curl -F file=@FILE")])
    options += [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
    return _contents(file)


async def _contents(file: UploadFile) -> AsyncIterator[bytes]:
    try:
        while piece := await file.read(CHUNK_BYTES):
            yield piece
    finally:
        await file.close()


async def _in_chunks(pieces: AsyncIterator[bytes]) -> AsyncIterator[tuple[bytes, bool]]:
    """At least one chunk, each with whether it is the last."""
    buffer = bytearray()
    async for piece in pieces:
        if piece and len(buffer) >= CHUNK_BYTES:
            yield bytes(buffer), False
            buffer.clear()
        buffer += piece
    yield bytes(buffer), True


def _grouped(options: list[tuple[str, str]]) -> FileQuery:
    """An option given several times becomes a list."""
    grouped: dict[str, list[str]] = {}
    for name, value in options:
        grouped.setdefault(name, []).append(value)
    return {name: values if values[1:] else values[0] for name, values in sorted(grouped.items())}
