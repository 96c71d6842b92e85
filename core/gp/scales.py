"""The sizes of a series. Priors and starting values are set from them, so units do not matter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.errors import DataError

_MIN_NOISE_SHARE = 1e-6  # of the variance; keeps covariances positive definite in float64
_MIN_SIZE, _MAX_SIZE = 1e-30, 1e30  # of x and y, so that variances and their products stay finite


@dataclass(frozen=True)
class Scales:
    count: int
    span: float
    spacing: float
    level: float  # the mean of y
    variance: float
    roughness: float  # the variance of white noise that would explain the differences of y
    periods: Sequence[float]  # of the seasons

    @property
    def period(self) -> float | None:
        return min(self.periods, default=None)

    @classmethod
    def of(cls, x: Floats, y: Floats, periods: tuple[float, ...] = ()) -> "Scales":
        spacing = median_spacing(x)
        span = max(float(x[-1] - x[0]), spacing)
        size = float(np.abs(y).max()) or 1.0
        for axis, extent in (("x", span), ("y", size)):
            if not _MIN_SIZE < extent < _MAX_SIZE:
                raise DataError(f"{axis} is of size {extent:.3g}, too extreme to fit; rescale it")

        # A few points say little about their spread, so a tenth of their size is assumed as well.
        assumed = (0.1 * size) ** 2 * 0.25 ** (len(y) - 1)
        variance = max(float(y.var()) + assumed, (1e-9 * size) ** 2)
        lags = [round(period / spacing) for period in periods]
        roughness = max(_roughness(y, lags, variance) + assumed, _MIN_NOISE_SHARE * variance)
        return cls(len(y), span, spacing, float(y.mean()), variance, roughness, list(periods))


def median_spacing(x: Floats) -> float:
    """The usual gap between distinct x: one that occurs, never the mean of two."""
    gaps = np.diff(x)
    gaps = np.sort(gaps[gaps > 0])
    return float(gaps[(len(gaps) - 1) // 2]) if len(gaps) else 1.0


def on_lattice(x: Floats) -> bool:
    """Whether x is evenly spaced, apart from holes and repeats."""
    steps = np.diff(x) / median_spacing(x)
    return bool(np.abs(steps - np.rint(steps)).max(initial=0) < 1e-3)


def _roughness(y: Floats, lags: list[int], variance: float) -> float:
    """The smallest of several difference-based estimates of the noise; signal only adds to each."""
    if len(y) < 8:
        return variance / 2
    first = np.diff(y)
    estimates = [np.mean(first**2) / 2, np.mean(np.diff(first) ** 2) / 6]
    estimates += [
        np.mean((first[lag:] - first[:-lag]) ** 2) / 4 for lag in lags if 0 < 2 * lag < len(y)
    ]
    return float(min(estimates))
