"""Forecasts as a kind of job."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from app.errors import TooLarge
from app.files import FileOptions, read_series
from app.forecasts.fitted import Fitted
from app.forecasts.request import ForecastRequest, SeriesOptions
from app.forecasts.rows import Rows, batch_context
from app.forecasts.subject import Subject, settings_of
from app.jobs.archive import Archive
from app.jobs.kind import EachInput, Kind, Stage, Table, band_columns, band_table
from app.jobs.records import Input, Intake, Job, Result
from core.timeline import borrowed_frequencies, parse_stamps

MAX_SERIES_VALUES = 5_000_000
MAX_JOB_VALUES = 500_000_000
SECONDS_PER_VALUE = 1e-6  # counted in the cost, so that a part's results stay small

Options = TypeVar("Options", bound=SeriesOptions)


class SeriesKind(Kind[Options]):
    """A kind of job whose input is series."""

    def take(self, request: Any, archive: Archive, parent_id: str | None) -> Intake:
        batch = [Rows(s.unique_id, s.ds, s.y, s.regressors) for s in request.series]
        return self.gather(self.settle(request, archive, parent_id), batch, archive, parent_id)

    def read(
        self, path: Path, query: Any, layout: FileOptions, archive: Archive, parent_id: str | None
    ) -> Intake:
        options = self.settle(query, archive, parent_id)
        reading = read_series(
            path, layout, freq=options.freq, timezone=options.timezone, start=None, end=options.end
        )
        batch = [Rows(s.unique_id, s.stamps, s.y, s.regressors, s.notes) for s in reading.items]
        intake = self.gather(options, batch, archive, parent_id)
        intake.summary["file"] = reading.report
        return intake

    def settle(self, given: Any, archive: Archive, parent_id: str | None) -> Options:
        """The options that the job runs with."""
        return self.options_of(given)

    def gather(
        self, options: Options, batch: list[Rows], archive: Archive, parent_id: str | None
    ) -> Intake:
        each = options.values_per_series
        if each > MAX_SERIES_VALUES or each * len(batch) > MAX_JOB_VALUES:
            raise TooLarge(
                f"The results would hold {each:,} numbers for each of {len(batch):,} series. The "
                f"limits are {MAX_SERIES_VALUES:,} for one and {MAX_JOB_VALUES:,} for all: ask "
                "for fewer steps, levels or windows, or send several jobs."
            )
        if options.freq is None:
            borrowed = borrowed_frequencies([rows.ds for rows in batch], options.timezone)
            batch = [replace(r, borrowed_freq=f) for r, f in zip(batch, borrowed, strict=True)]
        return Intake(options, [rows.as_input() for rows in batch], context=batch_context(batch))


class Forecasts(SeriesKind[SeriesOptions]):
    """Fit each series and forecast it, with intervals. Send JSON, or a file."""

    name = "forecasts"
    request = ForecastRequest
    query = options = SeriesOptions

    def stages(self, options: SeriesOptions) -> Sequence[Stage[SeriesOptions]]:
        return [EachInput("fit", _fitter, _seconds)]

    def columns(self, job: Job[SeriesOptions]) -> list[str]:
        return ["ds", "mean", "median", *band_columns(job.options.level)]

    def table(self, job: Job[SeriesOptions], result: dict[str, Any]) -> Table:
        return band_table(result)

    def warm_up(self) -> None:
        days = parse_stamps([f"2024-01-{day:02}" for day in range(1, 32)])
        rows = Rows("", days, 100 + np.arange(31, dtype=np.float64) % 7, {})
        _fitter(Job("", SeriesOptions(), {}, batch_context([rows])))(rows.as_input())


def fit_seconds(model: str, points: int) -> float:
    """A rough cost of one fit, by which jobs are cut into parts."""
    if model == "gp":
        return 0.02 + 3e-9 * points**3
    return 0.004 + 8e-6 * points if model == "auto" else 0.02 + 2e-4 * points


def _seconds(options: SeriesOptions, size: int) -> float:
    return fit_seconds(options.model, size) + SECONDS_PER_VALUE * options.values_per_series


def _fitter(job: Job[SeriesOptions]) -> Callable[[Input], Result]:
    settings = settings_of(job.options)

    def fit(item: Input) -> Result:
        fitted = Fitted.fit(Subject(job, Rows.of(item)), settings)
        forecaster = fitted.forecaster
        return Result(fitted.forecast(), fitted.notes, forecaster.describe(), forecaster.state())

    return fit
