"""One series' backtest."""

from collections.abc import Sequence
from typing import Any

from app.backtests.request import BASELINE, BacktestOptions
from app.forecasts.prediction import probabilities, summarise
from app.forecasts.rows import Rows
from app.forecasts.subject import Subject, settings_of
from app.jobs.records import Input, Job, Result
from app.schemas import level_name
from core import forecast
from core.backtest import Fold, Losses, SeasonalNaive, average, losses, rolling_folds
from core.backtest.scores import Distribution
from core.errors import CoreError, DataError


class Trial:
    def __init__(self, job: Job[BacktestOptions]) -> None:
        self._job, self._options = job, job.options
        self._settings = {model: settings_of(job.options, model) for model in job.options.compared}

    def __call__(self, item: Input) -> Result:
        subject, options = Subject(self._job, Rows.of(item)), self._options
        folds, notes = self._folds(subject)
        labels = subject.series.labels()
        windows, found = [], {model: list[Losses]() for model in options.compared}
        for fold in folds:
            naive, forecasts = SeasonalNaive(fold.past), {}
            for model in options.compared:
                predicted = (
                    naive.predict(fold.x) if model == BASELINE else self._by(model, subject, fold)
                )
                forecasts[model] = summarise(predicted, options.level)
                scale = naive.mean_absolute_error
                found[model].append(losses(fold.y, predicted, probabilities(options.level), scale))
            cutoff, ds = labels[fold.held_out.start - 1], labels[fold.held_out]
            windows.append({"cutoff": cutoff, "ds": ds, "y": fold.y, "forecasts": forecasts})

        means = {model: average(each) for model, each in found.items()}
        scores = {model: describe(mean, options.level) for model, mean in means.items()}
        fields = {"freq": subject.series.axis.freq, "scores": scores, "windows": windows}
        return Result(fields, notes, state={"version": 1, "losses": means})

    def _folds(self, subject: Subject) -> tuple[list[Fold], list[str]]:
        options, series = self._options, subject.series
        h = options.h or series.axis.default_horizon
        folds = rolling_folds(series, h, options.windows, options.step or h)
        if not folds:
            raise DataError(
                f"the series has {len(series.y)} points, too few to hold back {h} steps; "
                "give a smaller h"
            )
        short = f"Only {len(folds)} of {options.windows} windows have data in and before them."
        return folds, subject.notes + [short] * (len(folds) < options.windows)

    def _by(self, model: str, subject: Subject, fold: Fold) -> Distribution:
        try:
            past = subject.past.part(slice(fold.held_out.start))
            forecaster = forecast.fit(fold.past, self._settings[model], past.regressors)
            return forecaster.predict(*subject.past.part(fold.held_out))
        except CoreError as error:
            raise type(error)(f"model {model}: {error}") from None


def describe(scores: Losses, levels: Sequence[float]) -> dict[str, Any]:
    coverage = dict(zip(map(level_name, levels), scores.coverage, strict=True))
    return scores._asdict() | {"coverage": coverage}
