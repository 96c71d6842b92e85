"""What a client may ask of a stored fit."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from app.dates import StampList
from app.forecasts.request import MAX_HORIZON, Horizon, Regressors, check_lengths
from app.jobs.queries import JobQuery
from app.schemas import Key, Level, Levels, Schema, Seed, Text
from core.timeline import MAX_STEPS

MAX_PATHS = 1_000
MAX_PREDICTED = 10 * MAX_HORIZON


class PredictRequest(Schema):
    unique_id: Key | None = None
    """It may be left out when the job has one series."""
    h: Horizon | None = None
    """Steps after the series' end. The default is the job's."""
    ds: StampList | None = None
    """Or any times, past or future."""
    level: Levels | None = None
    """The default is the job's."""
    regressors: Regressors = {}
    """Values for each of the times, in place of the stored ones."""

    @model_validator(mode="after")
    def _says_when(self) -> Self:
        if self.ds is not None:
            if self.h:
                raise ValueError("give either h or ds, not both")
            if not 0 < len(self.ds) <= MAX_PREDICTED:
                raise ValueError(f"ds must hold 1 to {MAX_PREDICTED:,} times")
            check_lengths(self.ds, {f"regressors.{k}": v for k, v in self.regressors.items()})
        return self


class SeriesQuery(JobQuery):
    unique_id: Text | None = None
    """It may be left out when the job has one series."""


class HorizonQuery(SeriesQuery):
    h: Horizon | None = None
    """Steps after the series' end. The default is the job's."""


class ComponentsQuery(HorizonQuery):
    level: Levels = [95]
    last: Annotated[int, Field(ge=1, le=MAX_STEPS)] = MAX_STEPS
    """Only this many of the last observations, and then the horizon."""


class SamplesQuery(HorizonQuery):
    count: Annotated[int, Field(ge=1, le=MAX_PATHS)] = 10
    prior: bool = False
    """Draw from the model as it was before it saw the data."""
    seed: Seed | None = None
    """The default is the job's."""


class NextObservationsQuery(HorizonQuery):
    count: Annotated[int, Field(ge=1, le=100)] = 5


class TotalsQuery(HorizonQuery):
    by: Literal["horizon", "week", "month"] = "horizon"
    level: Levels | None = None
    """The default is the job's."""
    threshold: float | None = None
    """Also give the chance that each total is above this."""
    seed: Seed | None = None
    """The default is the job's."""


class AnomaliesQuery(SeriesQuery):
    level: Level = 99.8
    """An observation outside its interval of this level, in percent, is listed."""
