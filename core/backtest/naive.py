"""The seasonal naive forecast: each step repeats the last one seen at that point of the season."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr, ndtri

from core.arrays import Floats, Ints
from core.timeline import Series

_LEAST_RELATIVE_SD = 1e-6  # a series that repeats exactly must still have a density


@dataclass(frozen=True)
class NaivePredictive:
    mean: Floats
    sd: Floats
    floor: float  # zero for a series that is never negative
    whole_numbers: bool

    def quantiles(self, probabilities: Floats) -> Floats:
        return np.maximum(self.mean + ndtri(probabilities)[:, None] * self.sd, self.floor)

    def log_density(self, y: Floats) -> Floats:
        """For whole numbers the log of the mass, as the other models give it."""
        distance = np.abs(y - self.mean)
        if not self.whole_numbers:
            return -0.5 * (distance / self.sd) ** 2 - np.log(self.sd * np.sqrt(2 * np.pi))
        near, far = log_ndtr((0.5 - distance) / self.sd), log_ndtr((-0.5 - distance) / self.sd)
        return near + np.log(-np.expm1(np.minimum(far - near, -1e-300)))


class SeasonalNaive:
    """With the shortest season that the series has seen twice, or else none."""

    def __init__(self, series: Series) -> None:
        self._y = series.y
        self._dated = series.axis.dated
        # Numeric x has no steps, so there the points are simply counted.
        self._steps = series.x if self._dated else np.arange(len(series.y), dtype=np.float64)
        seasons = (round(season) for season in series.axis.seasons)
        self.season = next((season for season in seasons if 2 * season <= len(series.y)), 1)
        earlier = np.searchsorted(self._steps, self._steps - self.season)
        paired = self._steps[earlier] == self._steps - self.season
        self._changes = (
            (series.y - series.y[earlier])[paired] if paired.any() else np.diff(series.y)
        )

    @property
    def mean_absolute_error(self) -> float:
        """In sample, one season ahead: the unit of the scaled scores."""
        return float(np.abs(self._changes).mean())

    def predict(self, x: Floats) -> NaivePredictive:
        steps = x if self._dated else len(self._y) + np.arange(len(x), dtype=np.float64)
        latest = np.full(self.season, -1)  # a point of the season never seen repeats the very last
        np.maximum.at(latest, self._phase(self._steps), np.arange(len(self._y)))
        source = latest[self._phase(steps)]
        seasons_ahead = np.maximum(np.ceil((steps - self._steps[source]) / self.season), 1)
        whole_numbers = bool((self._y == np.rint(self._y)).all())
        least = 0.25 if whole_numbers else _LEAST_RELATIVE_SD * np.abs(self._y).max()
        sd = max(np.sqrt(np.mean(self._changes**2)), least) * np.sqrt(seasons_ahead)
        floor = 0.0 if self._y.min() >= 0 else -np.inf
        return NaivePredictive(self._y[source], sd, floor, whole_numbers)

    def _phase(self, steps: Floats) -> Ints:
        return steps.astype(np.int64) % self.season
