"""Backtests as a kind of job."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from app.backtests.request import BASELINE, BacktestOptions, BacktestRequest
from app.backtests.trial import Trial, describe
from app.forecasts.kind import SECONDS_PER_VALUE, SeriesKind, fit_seconds
from app.jobs.archive import Archive
from app.jobs.kind import EachInput, Stage, Table, WholeJob, band_columns, band_table
from app.jobs.records import Job, Outcome
from core.backtest import Losses, average


class Backtests(SeriesKind[BacktestOptions]):
    """Forecast each series from several points in its past, and score the models."""

    name = "backtests"
    request = BacktestRequest
    query = options = BacktestOptions

    def stages(self, options: BacktestOptions) -> Sequence[Stage[BacktestOptions]]:
        return [EachInput("fit", Trial, _seconds), WholeJob("score", _overall)]

    def columns(self, job: Job[BacktestOptions]) -> list[str]:
        return ["model", "cutoff", "ds", "y", "mean", "median", *band_columns(job.options.level)]

    def table(self, job: Job[BacktestOptions], result: dict[str, Any]) -> Table:
        columns: dict[str, list[Any]] = {name: [] for name in self.columns(job)}
        for model in job.options.compared:
            for window in result["windows"]:
                steps = len(window["ds"])
                labels = {"model": [model] * steps, "cutoff": [window["cutoff"]] * steps}
                rows = window | band_table(window["forecasts"][model]) | labels
                for name, column in columns.items():
                    column += rows[name]
        return columns


def _seconds(options: BacktestOptions, size: int) -> float:
    fitted = (model for model in options.compared if model != BASELINE)
    fitting = options.windows * (0.001 + sum(fit_seconds(model, size) for model in fitted))
    return fitting + SECONDS_PER_VALUE * options.values_per_series


def _overall(job: Job[BacktestOptions], archive: Archive) -> Outcome:
    """Each model's scores, averaged over the series that succeeded."""
    found = defaultdict(list)
    for result in archive.results(job.id):
        for model, stored in result.state.get("losses", {}).items():
            found[model].append(Losses(*stored))
    scores = {model: describe(average(each), job.options.level) for model, each in found.items()}
    return Outcome(summary={"scores": scores})
