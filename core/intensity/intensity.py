"""A fitted rate as it is stored: a few knots, from which rates and bands are drawn on demand."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaincinv, ndtri

from core.arrays import Floats, PlainData
from core.errors import DataError
from core.intensity.grid import Grid

_VERSION = 1
_LARGEST_SHAPE = 1e12  # a gamma of this shape is as good as constant
_LEAST_FACTOR = 1e-30


@dataclass(frozen=True, eq=False)
class Intensity:
    """At each knot the rate per unit of time is a log-normal times a gamma burst factor.

    Between knots it is log-linear.
    """

    total: float  # expected events in the window
    knots: NDArray[np.float32]  # (knots,) positions
    log_rate: NDArray[np.float32]  # (knots,) the logarithm of the posterior mean
    spread: NDArray[np.float16]  # (knots,) the standard deviation of the log-normal's logarithm
    burst_spread: NDArray[np.float16]  # (knots,) the gamma's standard deviation; its mean is one
    details: PlainData  # `hyperparameters`, and what else the method reports; times are in steps

    @classmethod
    def of(
        cls,
        total: float,
        knots: Floats,
        rate: Floats,
        log_variance: Floats,
        burst_variance: Floats,
        details: PlainData,
    ) -> Self:
        # A last step of a few microseconds can have a burst factor too wide to store.
        spreads = np.minimum(np.sqrt([log_variance, burst_variance]), np.finfo(np.float16).max)
        spread, burst_spread = spreads.astype(np.float16)
        log_rate = np.log(rate).astype(np.float32)
        return cls(total, knots.astype(np.float32), log_rate, spread, burst_spread, details)

    @classmethod
    def silent(cls) -> Self:
        """Of a user without events."""
        none = np.empty(0)
        return cls.of(0, none, none, none, none, {"hyperparameters": {}})

    def rate(self, grid: Grid) -> Floats:
        """(steps,) the expected events in each step. They add up to `total`."""
        if not self.total:
            return np.zeros(grid.steps)
        rate = self._on_grid(self.log_rate, grid) * grid.widths
        return rate * (self.total / rate.sum())

    def band(self, grid: Grid, level: float) -> tuple[Floats, Floats]:
        """(steps,) twice: bounds that hold the rate with a chance of `level` percent."""
        rate, tail = self.rate(grid), 0.5 - level / 200
        if not self.total:  # the highest steady rate under which silence is still plausible
            return rate, -np.log(2 * tail) * grid.widths / grid.span
        spread, burst_variance = self.spread.astype(float), self.burst_spread.astype(float) ** 2
        return (
            rate * self._on_grid(_log_lower(spread, burst_variance, tail), grid),
            rate * self._on_grid(_log_upper(spread, burst_variance, tail), grid),
        )

    def to_plain(self) -> PlainData:
        return {"version": _VERSION, **vars(self)}

    @classmethod
    def from_plain(cls, plain: PlainData) -> Self:
        fields = dict(plain)
        if fields.pop("version") != _VERSION:
            raise DataError("This fit was stored by another version. Send the job again.")
        return cls(**fields)

    def _on_grid(self, logarithms: NDArray[np.floating], grid: Grid) -> Floats:
        return np.exp(np.interp(grid.middles, self.knots, logarithms))


def _log_lower(spread: Floats, burst_variance: Floats, tail: float) -> Floats:
    """Of the product over its mean. The two factors' falls from their medians add in quadrature.

    No log-normal can stand in for the gamma here: a bursty user's quiet steps lie far lower.
    """
    variances, each = np.unique(burst_variance, return_inverse=True)  # one for each count
    shapes = 1 / np.maximum(variances, 1 / _LARGEST_SHAPE)
    factors = gammaincinv(shapes, [[0.5], [tail]]) / shapes
    median, low = np.log(np.maximum(factors, _LEAST_FACTOR))[:, each]
    return median - spread**2 / 2 - np.hypot(ndtri(tail) * spread, median - low)


def _log_upper(spread: Floats, burst_variance: Floats, tail: float) -> Floats:
    """Of the product over its mean, taken as the log-normal of the same variance."""
    z = -ndtri(tail)
    # Past a spread of z the quantile would fall again, and at last below the mean.
    held = np.minimum(np.sqrt(spread**2 + np.log1p(burst_variance)), z)
    return held * (z - held / 2)
