"""A stored series made ready for the models: on its axis, with its regressors and settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from app.forecasts.request import MAX_HORIZON, SeriesOptions
from app.forecasts.rows import Rows
from app.jobs.records import Job
from core import forecast
from core.arrays import Floats
from core.errors import DataError
from core.timeline import Series, parse_stamps, prepare

Labels = Sequence[str] | Sequence[float]
Regressors = dict[str, Floats]


def settings_of(options: SeriesOptions, model: str | None = None) -> forecast.Settings:
    return forecast.Settings(
        model=model or options.model,
        country=options.country,
        subdivision=options.subdivision,
        events={name: parse_stamps(dates).values for name, dates in options.events.items()},
        transform=options.transform,
        gp=options.gp_options,
    )


@dataclass(frozen=True)
class Subject:
    job: Job[Any]
    rows: Rows

    @cached_property
    def series(self) -> Series:
        options, observed = self.job.options, self.rows.observed
        return prepare(
            observed.ds,
            observed.y,
            freq=options.freq or self.rows.borrowed_freq,
            timezone=options.timezone,
            absent=options.absent,
            end=options.end,
            batch_end=None if self.rows.regressors else self.job.context["batch_end"],
        )

    @property
    def notes(self) -> list[str]:
        notes = self.rows.notes + self.series.notes
        if freq := self.rows.borrowed_freq:
            notes.append(f"So few rows show no frequency, so the batch's, {freq}, was taken.")
        return notes

    def future(self, h: int | None) -> tuple[Floats, Labels]:
        """`h` steps, or else the job's, or those that have regressors, or what suits the axis."""
        with_regressors = min(len(self.rows.y) - len(self.rows.observed.y), MAX_HORIZON)
        steps = h or self.job.options.h or with_regressors or self.series.axis.default_horizon
        return self.series.future(steps)

    def regressors_at(self, x: Floats, given: Regressors | None = None) -> Regressors:
        """Each regressor at x, unless `given`. A straight line bridges a gap in its values."""
        given = given or {}
        if not self.rows.regressors:
            return {}
        located = self.series.axis.locate(self.rows.ds)
        order = np.argsort(located, kind="stable")
        return {
            name: given[name] if name in given else self._bridged(name, located[order], v[order], x)
            for name, v in self.rows.regressors.items()
        }

    def _bridged(self, name: str, at: Floats, values: Floats, x: Floats) -> Floats:
        known = ~np.isnan(values)
        found = np.full(len(x), np.nan)
        if known.any():
            found = np.interp(x, at[known], values[known], left=np.nan, right=np.nan)
        if (missing := np.isnan(found)).any():
            first = self.series.axis.labels(x[missing])[0]
            raise DataError(
                f"the regressor {name!r} has no value for {first}; "
                "give one in a row whose y is null, or ask for fewer steps"
            )
        return found
