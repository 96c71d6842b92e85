"""The Poisson likelihood of a log rate known at Gauss-Legendre nodes. Time runs from 0 to 1."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats

_PANELS, _ORDER = 48, 3


def _composite_rule() -> tuple[Floats, Floats]:
    nodes, weights = np.polynomial.legendre.leggauss(_ORDER)
    nodes = (np.arange(_PANELS)[:, None] + (nodes + 1) / 2).ravel() / _PANELS
    return nodes, np.tile(weights, _PANELS) / (2 * _PANELS)


NODES, WEIGHTS = _composite_rule()


def normalise(log_rate: Floats) -> Floats:
    """Shifted so that the rate integrates to one."""
    lowered = log_rate - log_rate.max()
    return lowered - math.log(WEIGHTS @ np.exp(lowered))


def average_over(edges: Floats, rates: Floats) -> Floats:
    """Rates (draws, nodes) as their means (draws, steps) between `edges` (steps + 1,)."""
    ends = np.cumsum(WEIGHTS)
    overlap = np.diff(np.clip(edges[:, None], ends - WEIGHTS, ends), axis=0)
    return rates @ overlap.T / np.diff(edges)


@dataclass(frozen=True)
class Events:
    """Each event is shared between the nodes on either side, so that a million cost what ten do."""

    shares: Floats  # (nodes,)
    count: int

    @classmethod
    def at(cls, times: Floats) -> Self:
        place = np.interp(times, NODES, np.arange(len(NODES)))
        left = np.minimum(place.astype(np.int64), len(NODES) - 2)
        shares = np.zeros(len(NODES))
        np.add.at(shares, left, left + 1 - place)
        np.add.at(shares, left + 1, place - left)
        return cls(shares, len(times))

    def log_likelihood(self, log_rate: Floats) -> float:
        """Σ f(tᵢ) − n log ∫ exp f: Poisson's, with the constant in f integrated out."""
        return float(self.shares @ normalise(log_rate))
