"""A series together with its forecaster, freshly fitted or restored from the store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.forecasts.prediction import summarise
from app.forecasts.request import SeriesOptions
from app.forecasts.rows import Rows
from app.forecasts.subject import Labels, Regressors, Subject, settings_of
from app.jobs.archive import StoredFit
from app.jobs.records import Job
from core import forecast
from core.arrays import Floats


@dataclass(frozen=True)
class Fitted:
    subject: Subject
    forecaster: forecast.Forecaster

    @classmethod
    def fit(cls, subject: Subject, settings: forecast.Settings) -> "Fitted":
        series, previous = subject.series, subject.rows.earlier_fit
        return cls(
            subject, forecast.fit(series, settings, subject.regressors_at(series.x), previous)
        )

    @classmethod
    def restore(cls, job: Job[SeriesOptions], stored: StoredFit) -> "Fitted":
        subject = Subject(job, Rows.of(stored.input))
        series, settings = subject.series, settings_of(job.options)
        regressors = subject.regressors_at(series.x)
        return cls(subject, forecast.restore(series, settings, stored.state, regressors))

    @property
    def notes(self) -> list[str]:
        return self.subject.notes + list(self.forecaster.notes)

    def forecast(self) -> dict[str, Any]:
        """The job's own forecast."""
        x, labels = self.subject.future(None)
        return self.predict(
            x, labels, self.subject.job.options.level, self.subject.regressors_at(x)
        )

    def predict(
        self, x: Floats, labels: Labels, levels: Sequence[float], regressors: Regressors
    ) -> dict[str, Any]:
        return {
            "model": self.forecaster.model,
            "freq": self.subject.series.axis.freq,
            "ds": labels,
            **summarise(self.forecaster.predict(x, regressors), levels),
        }

    def sampler(
        self, x: Floats, seed: int | None, *, prior: bool = False
    ) -> Callable[[int], Floats]:
        """Each call gives (count, len(x)) further joint draws of the observations."""
        rng = np.random.default_rng(self.subject.job.options.seed if seed is None else seed)
        regressors = self.subject.regressors_at(x)
        return lambda count: self.forecaster.sample(x, count, rng, regressors, prior)
