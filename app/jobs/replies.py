"""The shapes of the answers that all kinds of job share, for the OpenAPI document."""

from datetime import datetime
from typing import Any, Literal

from app.jobs.records import Status
from app.schemas import Reply

Band = dict[str, list[float | None]]  # by level
Label = str | float  # a date or time, or a plain number


class Fault(Reply):
    field: str
    """A path into the request, such as `series[3].y[17]`."""
    detail: str


class ProblemReply(Reply):
    """An RFC 9457 problem document."""

    type: str
    title: str
    status: int
    detail: str
    """The cause and the remedy."""
    errors: list[Fault] = []


class Progress(Reply):
    done: int
    total: int
    """Series or users; 0 until the input has been read."""


class JobReply(Reply):
    id: str
    kind: str
    name: str | None
    parent: str | None
    """The job that this one was made from."""
    status: Status
    stage: str | None
    """What an active job is doing."""
    progress: Progress
    error: ProblemReply | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    version: str
    """The version of tagtide that ran it."""


class JobList(Reply):
    jobs: list[JobReply]
    next: str | None


class KeyReply(Reply):
    key: str
    status: Literal["succeeded", "failed"]


class KeyList(Reply):
    keys: list[KeyReply]
    total: int
    """How many match, those past `limit` included."""


class ResultReply(Reply):
    """The base of each kind's result. The kind's own fields are absent from one that failed."""

    status: Literal["succeeded", "failed"]
    error: ProblemReply | None
    notes: list[str]
    """What was assumed or left out."""


class PageReply(JobReply):
    """The base of each kind's job. It has results once it has succeeded."""

    options: dict[str, Any] | None = None
    file: dict[str, Any] | None = None
    """How the file was read, if one was sent."""
    next: str | None
    """The URL of the next page of results."""
