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
    offset: NDArray[np.float16]  # (knots,) from there to the mean of the logarithm
    spread: NDArray[np.float16]  # (knots,) the standard deviation of the logarithm
    details: PlainData  # `hyperparameters`, and what else the method reports; times are in steps

    @classmethod
    def of(
        cls,
        events: int,
        knots: Floats,
        rate: Floats,
        log_mean: Floats,
        log_variance: Floats,
        details: PlainData,
    ) -> Self:
        """From the posterior mean of the rate, and the mean and variance of its logarithm."""
        log_rate = np.log(rate)
        return cls(
            events,
            knots.astype(np.float32),
            log_rate.astype(np.float32),
            (log_mean - log_rate).astype(np.float16),
            np.sqrt(log_variance).astype(np.float16),
            details,
        )

    @classmethod
    def silent(cls) -> Self:
        """Of a user without events."""
        none = np.empty(0)
        return cls.of(0, none, none, none, none, {"hyperparameters": {}})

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
        offset = np.interp(grid.middles, self.knots, self.offset)
        reach = np.interp(grid.middles, self.knots, self.spread)
        reach *= NormalDist().inv_cdf(0.5 + level / 200)
        # A skewed posterior can have its mean above a narrow band, which is then stretched to it.
        return rate * np.exp(offset - reach), rate * np.exp(np.maximum(offset + reach, 0.0))

    def to_plain(self) -> PlainData:
        return {"version": _VERSION, **vars(self)}

    @classmethod
    def from_plain(cls, plain: PlainData) -> Self:
        fields = dict(plain)
        if fields.pop("version") != _VERSION:
            raise DataError("This fit was stored by another version. Send the job again.")
        return cls(**fields)
