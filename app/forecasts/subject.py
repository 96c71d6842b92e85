"""A stored series made ready for the models: on its axis, with its regressors and settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from app.forecasts.request import MAX_HORIZON, SeriesOptions
from app.forecasts.rows import Rows
from app.forecasts.unused import unused_options
from app.jobs.records import Job
from core import forecast
from core.arrays import Floats, Ints
from core.errors import DataError
from core.forecast import Regressors
from core.timeline import Series, parse_stamps, prepare

Labels = Sequence[str] | Sequence[float]


class Points(NamedTuple):
    """Times at which a model is asked, with the regressors' values there."""

    x: Floats
    regressors: Regressors

    def part(self, which: slice) -> "Points":
        return Points(self.x[which], {name: v[which] for name, v in self.regressors.items()})

    def then(self, later: "Points") -> "Points":
        joined = {k: np.concatenate([v, later.regressors[k]]) for k, v in self.regressors.items()}
        return Points(np.concatenate([self.x, later.x]), joined)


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
        return notes + unused_options(self.job.options, self.series)

    @cached_property
    def past(self) -> Points:
        return self._points(self.series.x, self.rows.observed, self.series.rows)

    def future(self, h: int | None) -> tuple[Floats, Labels]:
        """`h` steps, or else the job's, or those that have regressors, or what suits the axis."""
        planned, axis = self.rows.planned, self.series.axis
        steps = h or self.job.options.h or min(len(planned.y), MAX_HORIZON) or axis.default_horizon
        if axis.dated or steps > len(planned.y):
            return self.series.future(steps)
        x = axis.locate(planned.ds[:steps])  # plain numbers have no grid, so the rows say where
        return x, axis.labels(x)

    def ahead(self, x: Floats, given: Regressors | None = None) -> Points:
        """At the x that `future` gave."""
        planned = self.rows.planned
        if len(planned.y) and np.array_equal(x, self.series.axis.locate(planned.ds[: len(x)])):
            return self._points(x, planned, np.arange(len(x)), given)
        return self.at(x, given)

    def at(self, x: Floats, given: Regressors | None = None) -> Points:
        """With each regressor as stored, unless `given`. A straight line bridges a gap in it."""
        given = given or {}
        names = self.rows.regressors
        return Points(x, {k: given[k] if k in given else self._bridged(k, x) for k in names})

    def _points(
        self, x: Floats, rows: Rows, which: Ints, given: Regressors | None = None
    ) -> Points:
        """Each point takes the values in its own row, if it has one, since x may repeat."""
        own = {}
        for name in rows.regressors.keys() - (given or {}).keys():
            own[name] = values = np.where(which < 0, np.nan, rows.regressors[name][which])
            if (gaps := np.isnan(values)).any():
                values[gaps] = self._bridged(name, x[gaps])
        return self.at(x, {**own, **(given or {})})

    @cached_property
    def _row_steps(self) -> Floats:
        return self.series.axis.locate(self.rows.ds)

    def _bridged(self, name: str, x: Floats) -> Floats:
        values, found = self.rows.regressors[name], np.full(len(x), np.nan)
        known = np.flatnonzero(~np.isnan(values))
        if known.size:
            known = known[np.argsort(self._row_steps[known], kind="stable")]
            found = np.interp(x, self._row_steps[known], values[known], left=np.nan, right=np.nan)
        if (missing := np.isnan(found)).any():
            first = self.series.axis.labels(x[missing])[0]
            raise DataError(
                f"the regressor {name!r} has no value for {first}; "
                "give one in a row whose y is null, or ask for fewer steps"
            )
        return found
