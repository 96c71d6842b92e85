"""What a client sends to have series forecast."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, GetPydanticSchema, model_validator

from app.dates import FrequencyText, OneStamp, StampList, TimeZone
from app.schemas import JobOptions, JsonInQuery, Key, Levels, Schema, Seed, Text, as_field_fault
from core import forecast, gp
from core.arrays import Floats
from core.gp.options import MAX_PSEUDO_INPUTS
from core.timeline import Absent, parse_stamps

MAX_HORIZON = 10_000
_USUAL_HORIZON = 28
MAX_EFFECTS = 50  # of events, and of regressors
MAX_EVENT_DATES = 5_000

ModelName = Literal[
    "auto", "gp", "spgp", "spgp-hs", "spgp-sin-hs", "spgp-rbfsin-hs", "spgp-func-hs"
]
Horizon = Annotated[int, Field(ge=1, le=MAX_HORIZON)]

_Numbers = Annotated[list[Annotated[float, Field(strict=True)] | None], Field(fail_fast=True)]
Values = Annotated[
    Floats,
    GetPydanticSchema(lambda _, handler: handler(_Numbers)),
    AfterValidator(lambda values: np.array(values, np.float64)),  # null becomes NaN
]
Regressors = Annotated[dict[Text, Values], Field(max_length=MAX_EFFECTS)]


def _check_kernel(tree: dict[str, Any]) -> dict[str, Any]:
    with as_field_fault():
        gp.parse_kernel(tree)
    return tree


def _check_event_dates(dates: list[str]) -> list[str]:
    with as_field_fault():
        parse_stamps(dates)
    return dates


EventDates = Annotated[
    list[str], Field(max_length=MAX_EVENT_DATES), AfterValidator(_check_event_dates)
]
Events = Annotated[dict[Text, EventDates], Field(max_length=MAX_EFFECTS), JsonInQuery]


def check_lengths(ds: StampList, columns: dict[str, Floats]) -> None:
    for name, values in columns.items():
        if len(values) != len(ds):
            raise ValueError(
                f"ds has {len(ds)} values and {name} has {len(values)}; give one for each ds, "
                "with null for an unknown one"
            )


class SeriesRows(Schema):
    unique_id: Key
    ds: StampList
    """ISO dates or times, or plain numbers, which may be uneven and repeat."""
    y: Values
    """One value for each `ds`; null is unknown."""
    regressors: Regressors = {}
    """Named values for each `ds`. Give their future in further rows whose `y` is null."""

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        check_lengths(self.ds, {"y": self.y})
        check_lengths(self.ds, {f"regressors.{k}": v for k, v in self.regressors.items()})
        return self


SeriesList = Annotated[list[SeriesRows], Field(min_length=1, fail_fast=True)]


class SeriesOptions(JobOptions):
    """How series are read and modelled. Backtests share these."""

    h: Horizon | None = None
    """Steps to forecast. The default suits the frequency: 28 days, 48 hours, 12 months."""
    level: Levels = [80, 95]
    """The intervals, in percent."""
    model: ModelName = "auto"
    freq: FrequencyText | None = None
    """As pandas spells it. It is inferred by default."""
    timezone: TimeZone | None = None
    """Whose clock days and weeks follow."""
    absent: Absent = "auto"
    """What a missing row means."""
    end: OneStamp | None = None
    """The last period observed."""
    country: Text | None = None
    """An ISO 3166 code, such as `US`, whose public holidays are modelled."""
    subdivision: Text | None = None
    """A state or region of `country`, such as `CA`."""
    events: Events = {}
    """Your own events by name, each with its past and future dates."""
    transform: Literal["auto", "none", "sqrt", "log"] = "auto"
    """The scale on which the series is modelled."""
    kernel: Annotated[dict[str, Any], AfterValidator(_check_kernel), JsonInQuery] | None = None
    """A kernel as a tree, for the thesis's models. The default is its four-part kernel."""
    mean: Literal["auto", "constant", "linear", "quadratic"] = "auto"
    """The mean function of the thesis's models. `auto` tries trends on plain numbers."""
    pseudo_inputs: Annotated[int, Field(ge=1, le=MAX_PSEUDO_INPUTS)] | None = None
    """How many the sparse models use."""
    noise: Annotated[dict[Text, float | list[float]], JsonInQuery] | None = None
    """Starting values of the noise function, by name."""
    seed: Seed = 0
    """The default seed of `samples` and `totals`. Fits draw no random numbers."""

    @property
    def values_per_series(self) -> int:
        """About how many numbers a result holds."""
        return (self.h or _USUAL_HORIZON) * (2 + 2 * len(self.level))

    @property
    def has_thesis_model(self) -> bool:
        return self.model != "auto"

    @property
    def gp_options(self) -> gp.Options:
        return gp.Options(self.kernel, self.mean, self.pseudo_inputs, self.noise)

    @model_validator(mode="after")
    def _can_be_fitted(self) -> Self:
        with as_field_fault():
            gp.check_options(self.model, self.gp_options)
            forecast.check_country(self.country, self.subdivision)
        return self


class ForecastRequest(SeriesOptions):
    series: SeriesList


class UpdateOptions(JobOptions):
    """What an update may change. All else, and what is not given here, is its parent's."""

    h: Horizon | None = None
    level: Levels | None = None
    end: OneStamp | None = None
    """The last period observed. The parent's is not kept."""
    events: Events = {}
    """Events that are added to the parent's, or replace those of the same name."""


class UpdateRequest(UpdateOptions):
    series: SeriesList
