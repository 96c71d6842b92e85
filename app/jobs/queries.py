"""The query parameters that all kinds of job share."""

from typing import Annotated, Literal

from pydantic import Field

from app.jobs.records import Status
from app.schemas import Schema, Text

Wait = Annotated[
    float, Field(ge=0, le=60, description="Seconds to wait for the job to end before answering.")
]
Limit = Annotated[int, Field(ge=1, le=1_000, description="The most entries on a page.")]


class WaitQuery(Schema):
    wait: Wait = 0


class ListQuery(Schema):
    kind: Literal["forecasts", "backtests", "intensities", "clusterings"] | None = None
    status: Status | None = None
    name: Text | None = None
    limit: Limit = 100
    before: Text | None = None
    """Where the page starts; `next` sets it."""


class JobQuery(Schema):
    """The base of every query under `/v1/{kind}/{id}`."""

    name: Text | None = None
    """With `latest`: the job's name."""


class KeysQuery(JobQuery):
    search: Text | Literal[""] = ""
    """Only the ids that contain this, in any letter case."""
    status: Literal["succeeded", "failed"] | None = None
    limit: Limit = 100


class PageQuery(JobQuery):
    """A kind adds its filters: a field named as its key, and any that `label` returns."""

    wait: Wait = 0
    limit: Limit = 100
    offset: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """The position in the input at which the page starts; `next` sets it."""
    format: Literal["json", "csv", "rows"] = "json"
    """`csv` streams all results as a long table, and `rows` the same as flat JSON."""

    @property
    def key(self) -> str | None:
        return getattr(self, "unique_id", None) or getattr(self, "user", None)

    @property
    def label(self) -> int | None:
        return None


class SeriesPageQuery(PageQuery):
    unique_id: Text | None = None
    """Only this series."""
