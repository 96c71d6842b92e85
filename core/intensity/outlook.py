"""How many events a user will have after the window: a negative binomial led by the fitted rate.

The Gaussian process is not extrapolated. It is stationary, so it expects a user who has left to
return to their old level, and real users seldom do.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import nbdtrik, xlogy

from core.arrays import Floats
from core.intensity.grid import Grid
from core.intensity.intensity import Intensity

# These were fitted to real users' later counts; see docs/methods/intensities.md.
_MEMORY = 0.25
_LONG_MEMORY_SHARE = 0.3
_PASSERS_BY = 2.0
_DRIFT = 3.0
_CLUMPING = 10.5


@dataclass(frozen=True)
class Outlook:
    mean: float
    shape: float  # the variance is mean + mean² / shape

    @classmethod
    def of(cls, intensity: Intensity, grid: Grid, horizon: float) -> Self:
        """From the default fit, over a `horizon` after the window, in the grid's units of time."""
        events = intensity.total or 0.5  # for silence, as under Jeffreys's prior
        staying = events / (events + _PASSERS_BY)  # most users with few events never return
        if not intensity.total:
            return cls(staying * events * horizon / grid.span, events)
        rate = intensity.rate(grid) / grid.widths
        memory = _MEMORY * math.sqrt(grid.span * horizon)
        lately, longer = _recency(grid, memory) @ rate, _recency(grid, 4 * memory) @ rate
        mean = float(staying * horizon * (lately + _LONG_MEMORY_SHARE * (longer - lately)))
        # The level is uncertain, and drifts as much as it lately has; and events come in clumps.
        # A cycle that averages out over the horizon is no drift.
        totals = np.array([rate * grid.widths, grid.widths])
        expected, exposure = uniform_filter1d(totals, max(int(min(horizon, memory)), 1))
        level = expected.clip(0.0) / exposure
        drift = _DRIFT * _unevenness(level, _recency(grid, 2 * memory))
        clumps = _CLUMPING * math.sqrt(_unevenness(rate, grid.widths / grid.span))
        clumps *= math.sqrt(horizon / grid.span)
        return cls(mean, 1 / (1 / events + drift + clumps / mean))

    @property
    def chance_of_none(self) -> float:
        return math.exp(-self.shape * math.log1p(self.mean / self.shape))

    def interval(self, level: float) -> tuple[int, int]:
        """Counts that hold the outcome, inclusive, with a chance of at least `level` percent."""
        return self._quantile(0.5 - level / 200), self._quantile(0.5 + level / 200)

    def _quantile(self, chance: float) -> int:
        if chance <= self.chance_of_none:
            return 0
        return math.ceil(nbdtrik(chance, self.shape, self.shape / (self.shape + self.mean)))


def _recency(grid: Grid, memory: float) -> Floats:
    """(steps,) weights that add up to one, and fall by e for each `memory` before the end."""
    weights = np.diff(np.exp((grid.edges - grid.span) / memory))
    return weights / weights.sum()


def _unevenness(rate: Floats, weights: Floats) -> float:
    """Theil's index: zero for a constant rate, and log k for one confined to a k-th of the time."""
    ratio = rate / (weights @ rate)
    return max(float(weights @ xlogy(ratio, ratio)), 0.0)
