"""The Dynamic Piecewise Time (DPT) measure, as a map from series to unit vectors.

With K̃ the temporal kernel between steps and L its row sums, (2.44) divided by xᵀLx is

    d²(x, y) = 1 − (xᵀK̃y)² / (xᵀLx · yᵀLy).

A series x has the *shape* z ∝ L^(−1/2) K̃x and a centroid μ the *direction* v ∝ L^(1/2) μ, both of
unit length. Their distance is 1 − (zᵀv)².
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from core.arrays import Floats
from core.errors import DataError

Kernel = Literal["rbf", "uniform"]
Rows = NDArray[np.floating[Any]]  # (N, D), one series a row; single precision is enough

MAX_STEPS = 20_000

_WEIGHTS: dict[Kernel, Callable[[Floats], Floats]] = {  # of a lag in units of sigma
    "rbf": lambda lag: np.exp(-0.5 * lag**2),  # (2.46)
    "uniform": lambda lag: (lag < 1).astype(float),
}
_SIGMAS = (0.01, 0.025, 0.05)  # shares of the grid: 4, 9 and 18 days in a year
_NEGLIGIBLE = 1e-12
_BLOCK_ROWS = 256


@dataclass(frozen=True)
class Measure:
    """DPT on a grid of `steps`, cut into `pieces`, tolerating shifts of about `sigma` steps."""

    steps: int
    pieces: int
    kernel: Kernel
    sigma: float

    @classmethod
    def candidates(
        cls,
        steps: int,
        pieces: int | None = None,
        kernel: Kernel = "rbf",
        sigma: float | None = None,
    ) -> list[Self]:
        """Check the options against the grid. Without `sigma`, there are three of rising width."""
        if not 2 <= steps <= MAX_STEPS:
            remedy = "finer steps or a longer" if steps < 2 else "coarser steps or a shorter"
            raise DataError(
                f"Clustering takes 2 to {MAX_STEPS:,} steps, and this grid has {steps:,}. "
                f"Use {remedy} span."
            )
        if pieces is not None and not 1 <= pieces <= steps:
            raise DataError(
                f"{steps:,} steps cannot be cut into {pieces:,} pieces. "
                f"Set `pieces` between 1 and {steps:,}, or leave it out."
            )
        sigmas = [round(steps * share, 2) for share in _SIGMAS] if sigma is None else [sigma]
        return [cls(steps, pieces or steps, kernel, each) for each in sigmas]

    def mismatch(self, other: Self) -> float:
        """How far apart their sigmas are, as shares of their grids."""
        return abs(self.sigma / self.steps - other.sigma / other.steps)

    def spread(self, series: Floats) -> Floats:
        """K̃x for each row of (N, D), where K̃ is K ⊗ I_G cropped to D × D.

        K depends on the lag alone, so this is a convolution along the pieces: O(D log D) a series.
        """
        length, spectrum = self._filter
        padded = np.zeros((len(series), length * self._piece_steps))
        padded[:, : self.steps] = series
        waves = fft.rfft(padded.reshape(len(series), length, self._piece_steps), axis=1)
        waves *= spectrum[:, None]
        return fft.irfft(waves, length, axis=1).reshape(padded.shape)[:, : self.steps]

    @cached_property
    def row_sums(self) -> Floats:
        """The diagonal of L, (D,)."""
        return self.spread(np.ones((1, self.steps)))[0]

    def shapes(self, series: Rows) -> Iterator[tuple[slice, Floats]]:
        """Each series' z, in blocks that are spread evenly over the rows. No shape gives z = 0."""
        blocks = ceil(len(series) / _BLOCK_ROWS)
        weights = self.row_sums**-0.5
        for first in range(blocks):
            rows = slice(first, None, blocks)
            yield rows, unit_rows(self.spread(scaled_to_peak(series[rows])) * weights)

    def directions(self, centroids: Floats) -> Floats:
        """v of each μ, (k, D)."""
        return unit_rows(centroids * np.sqrt(self.row_sums))

    def centroids(self, directions: Floats) -> Floats:
        """μ of each v, (k, D), scaled so that its absolute values sum to one."""
        centroids = directions / np.sqrt(self.row_sums)
        return centroids / np.maximum(np.abs(centroids).sum(axis=1, keepdims=True), _NEGLIGIBLE)

    @property
    def _piece_steps(self) -> int:
        return ceil(self.steps / self.pieces)

    @cached_property
    def _filter(self) -> tuple[int, Floats]:
        """A length in pieces at which the convolution does not wrap, and the kernel's spectrum."""
        filled = ceil(self.steps / self._piece_steps)
        lags = np.arange(filled) * self._piece_steps
        weights = _WEIGHTS[self.kernel](lags / max(self.sigma, _NEGLIGIBLE))
        weights = weights[weights > _NEGLIGIBLE]
        length = fft.next_fast_len(filled + len(weights) - 1, real=True)
        # The kernel is even: its spectrum is twice that of one side, less the centre counted twice.
        return length, 2 * fft.rfft(weights, length).real - weights[0]


def scaled_to_peak(series: Rows) -> Floats:
    """Rows whose largest magnitude is one, so that no unit overflows or vanishes when squared."""
    peaks = np.abs(series).max(axis=1, keepdims=True).astype(float)
    return series / np.where(peaks > 0, peaks, 1)


def unit_rows(vectors: Floats) -> Floats:
    """Rows of length one. Those that are only rounding error become zero."""
    lengths = np.sqrt(squared_lengths(vectors))
    return vectors * (1 / np.where(lengths > _NEGLIGIBLE, lengths, np.inf))[:, None]


def squared_lengths(vectors: Floats) -> Floats:
    return np.einsum("nd,nd->n", vectors, vectors)
