"""A fitted rate as it is stored: a few knots, from which rates and bands are drawn on demand."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats, PlainData
from core.errors import DataError
from core.intensity.grid import Grid

_VERSION = 1


@dataclass(frozen=True, eq=False)
class Intensity:
    """The rate per unit of time is log-normal at each knot, and log-linear between knots."""

    events: int
    knots: NDArray[np.float32]  # (knots,) positions
    log_rate: NDArray[np.float32]  # (knots,) the logarithm of the posterior mean
    spread: NDArray[np.float16]  # (knots,) the standard deviation of the logarithm
    details: PlainData  # `hyperparameters`, and what else the method reports; times are in steps

    @classmethod
    def of(
        cls, events: int, knots: Floats, rate: Floats, log_variance: Floats, details: PlainData
    ) -> Self:
        """From the posterior mean of the rate, and the variance of its logarithm."""
        log_rate, spread = np.log(rate).astype(np.float32), np.sqrt(log_variance).astype(np.float16)
        return cls(events, knots.astype(np.float32), log_rate, spread, details)

    @classmethod
    def silent(cls) -> Self:
        """Of a user without events."""
        none = np.empty(0)
        return cls.of(0, none, none, none, {"hyperparameters": {}})

    def rate(self, grid: Grid) -> Floats:
        """(steps,) the expected events in each step. They add up to `events`."""
        if not self.events:
            return np.zeros(grid.steps)
        rate = np.exp(np.interp(grid.middles, self.knots, self.log_rate)) * grid.widths
        return rate * (self.events / rate.sum())

    def band(self, grid: Grid, level: float) -> tuple[Floats, Floats]:
        """(steps,) twice: bounds that hold the rate with a chance of `level` percent."""
        rate = self.rate(grid)
        if not self.events:  # the highest steady rate under which silence is still plausible
            return rate, -np.log1p(-level / 100) * grid.widths / grid.span
        z = NormalDist().inv_cdf(0.5 + level / 200)
        spread = np.interp(grid.middles, self.knots, self.spread)
        # Past a spread of z the upper quantile would fall again, and at last below the mean.
        held = np.minimum(spread, z)
        return rate * np.exp(-spread * (z + spread / 2)), rate * np.exp(held * (z - held / 2))

    def to_plain(self) -> PlainData:
        return {"version": _VERSION, **vars(self)}

    @classmethod
    def from_plain(cls, plain: PlainData) -> Self:
        fields = dict(plain)
        if fields.pop("version") != _VERSION:
            raise DataError("This fit was stored by another version. Send the job again.")
        return cls(**fields)
