"""What a client sends to have users or series clustered, or placed among stored clusters."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, WrapValidator, model_validator

from app.dates import Moment, StampList
from app.forecasts.request import Values, check_lengths
from app.intensities.request import UserList, WindowOptions
from app.schemas import JobOptions, Key, Schema, Seed, Text
from core.cluster import MAX_CLUSTERS, MAX_STEPS, Kernel, Measure
from core.timeline import Absent

InputName = Literal["users", "intensities", "series"]
Count = Annotated[int, Field(ge=0, lt=2**31)]


def _one_fault(value: Any, handler: Any) -> Any:
    try:
        return handler(value)
    except ValidationError:
        raise ValueError(f'give a whole number from 1 to {MAX_CLUSTERS}, or "auto"') from None


ClusterCount = Annotated[
    Annotated[int, Field(ge=1, le=MAX_CLUSTERS)] | Literal["auto"], WrapValidator(_one_fault)
]


class SeriesValues(Schema):
    unique_id: Key
    y: Values
    """One value for each step; null is unknown."""
    ds: StampList | None = None
    """ISO dates or times, or plain numbers. With them, series are lined up by time."""

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        if self.ds is not None:
            check_lengths(self.ds, {"y": self.y})
        return self


class Inputs(Schema):
    users: UserList | None = None
    """Events, to which each user's rate is fitted first."""
    intensities: Text | None = None
    """The id of an intensities job, whose rates and window are used."""
    series: Annotated[list[SeriesValues], Field(min_length=1, fail_fast=True)] | None = None

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        if sum(each is not None for each in (self.users, self.intensities, self.series)) != 1:
            raise ValueError("give exactly one of users, intensities and series")
        return self


class ClusterOptions(WindowOptions):
    k: ClusterCount = "auto"
    """How many clusters. `auto` chooses from the data, or keeps the number of `init`."""
    kernel: Kernel = "rbf"
    sigma: Annotated[float, Field(ge=0, le=MAX_STEPS)] | None = None
    """The shift tolerated, in steps. By default it is chosen: 1%, 2.5% or 5% of the grid."""
    pieces: Annotated[int, Field(ge=1, le=MAX_STEPS)] | None = None
    """Only shifts by whole pieces match. The default is one piece for each step."""
    min_events: Count = 5
    """Users with fewer events in the window are left out."""
    absent: Absent = "auto"
    """What a missing row means, in series that have `ds`."""
    init: Text | None = None
    """The id of a clustering to start from. Its cluster numbers are kept, and its options are
    the defaults."""
    seed: Seed = 0


class ClusteringRequest(Inputs, ClusterOptions):
    pass


class StoredOptions(ClusterOptions):
    input: InputName = "users"

    @property
    def given_k(self) -> int | None:
        return None if self.k == "auto" else self.k

    def measures(self, steps: int) -> list[Measure]:
        return Measure.candidates(steps, self.pieces, self.kernel, self.sigma)


class AssignOptions(JobOptions):
    """What an assignment may change. All else is its parent's."""

    start: Moment | None = None
    """Lay the parent's grid over the window that starts here."""
    min_events: Count | None = None


class AssignRequest(Inputs, AssignOptions):
    pass
