"""A series together with its forecaster, freshly fitted or restored from the store."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from app.forecasts.prediction import summarise
from app.forecasts.request import SeriesOptions
from app.forecasts.rows import Rows
from app.forecasts.subject import Labels, Points, Subject, settings_of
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
        return cls(subject, forecast.fit(series, settings, subject.past.regressors, previous))

    @classmethod
    def restore(cls, job: Job[SeriesOptions], stored: StoredFit) -> "Fitted":
        subject = Subject(job, Rows.of(stored.input))
        series, settings = subject.series, settings_of(job.options)
        regressors = subject.past.regressors
        return cls(subject, forecast.restore(series, settings, stored.state, regressors))

    @property
    def notes(self) -> list[str]:
        return self.subject.notes + list(self.forecaster.notes)

    def forecast(self) -> dict[str, Any]:
        """The job's own forecast."""
        x, labels = self.subject.future(None)
        return self.predict(self.subject.ahead(x), labels, self.subject.job.options.level)

    def predict(self, points: Points, labels: Labels, levels: Sequence[float]) -> dict[str, Any]:
        return {
            "model": self.forecaster.model,
            "freq": self.subject.series.axis.freq,
            "ds": labels,
            **summarise(self.forecaster.predict(*points), levels),
        }

    def sampler(
        self, points: Points, seed: int | None, *, prior: bool = False
    ) -> Callable[[int], Floats]:
        """Each call gives (count, points) further joint draws of the observations."""
        rng = np.random.default_rng(self.subject.job.options.seed if seed is None else seed)
        x, regressors = points
        return lambda count: self.forecaster.sample(x, count, rng, regressors, prior)
