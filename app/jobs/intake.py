"""Turning a request's bytes into a job's input. The API and the workers both come here."""

import re
from pathlib import Path
from typing import Any

from app.errors import InvalidRequest, TooLarge
from app.files import FileOptions
from app.jobs.archive import Archive
from app.jobs.kind import Kind
from app.jobs.records import Intake
from app.schemas import MAX_KEY_LENGTH, JobOptions, checked_against

MAX_INPUTS = 1_000_000
MAX_JSON_VALUES = 50_000_000

FileQuery = dict[str, str | list[str]]

_DATA_FIELD = re.compile(rb'"(series|users)"\s*:\s*\[|"intensities"\s*:\s*"')
_OBJECT = re.compile(rb"\s*\{")
_SECOND_OBJECT = re.compile(rb"\s*\{[^\n]*\}\s*\n\s*\{")


def is_json_request(head: bytes, *, declared: bool) -> bool:
    """Tell a request from a file by its first bytes, since curl labels both as a form."""
    if not _OBJECT.match(head):
        return declared and head.lstrip().startswith(b"[")  # a bare list is told what it lacks
    return _DATA_FIELD.search(head) is not None or (declared and not _SECOND_OBJECT.match(head))


def parse_request(kind: Kind[Any], body: bytes) -> JobOptions:
    # Parsing takes 32 bytes or more for each value, however short its text.
    if len(body) > MAX_JSON_VALUES and body.count(b",") + body.count(b"[") > MAX_JSON_VALUES:
        raise TooLarge(f"A JSON request may hold {MAX_JSON_VALUES:,} values. Send a file instead.")
    with checked_against(kind.request):
        return kind.request.model_validate_json(body)


def parse_query(kind: Kind[Any], query: FileQuery) -> tuple[JobOptions, FileOptions]:
    """Split the options sent beside a file into the job's and those for reading the file."""
    of_file = {name: value for name, value in query.items() if name in FileOptions.model_fields}
    of_job = {name: value for name, value in query.items() if name not in of_file}
    with checked_against(kind.query, FileOptions):
        return kind.query.model_validate(of_job), FileOptions.model_validate(of_file)


def take_request(
    kind: Kind[Any], request: JobOptions, archive: Archive, parent_id: str | None
) -> Intake:
    return _checked(kind, kind.take(request, archive, parent_id))


def take_file(
    kind: Kind[Any], path: Path, query: FileQuery, archive: Archive, parent_id: str | None
) -> Intake:
    return _checked(kind, kind.read(path, *parse_query(kind, query), archive, parent_id))


def _checked(kind: Kind[Any], intake: Intake) -> Intake:
    if not intake.inputs:
        raise InvalidRequest("There is nothing to work on: the request has no series or users.")
    if len(intake.inputs) > MAX_INPUTS:
        raise TooLarge(f"A job may hold {MAX_INPUTS:,} series or users. Send several jobs.")
    field, seen = [kind.key(intake.options)], set()
    for key in (item.key for item in intake.inputs):
        if len(key) > MAX_KEY_LENGTH or "\0" in key:
            rule = f"is over {MAX_KEY_LENGTH} characters long or holds a NUL character"
            raise InvalidRequest.at([(field, f"{key[:40]!r} {rule}")])
        if key in seen:
            raise InvalidRequest.at([(field, f"{key!r} appears twice; merge or rename one")])
        seen.add(key)
    return intake
