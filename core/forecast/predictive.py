"""The distribution of observations, from a latent mean and variance at each point."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from core.arrays import Bools, Floats
from core.forecast.counts import SmallCounts
from core.forecast.shape import Shape
from core.forecast.transforms import LARGEST_LOG, Transform
from core.forecast.warped import Warped


class Latent(NamedTuple):
    mean: Floats
    variance: Floats  # of an observation, apart from the noise of counting
    dispersion: Floats  # of counts; zero for anything else

    @property
    def counting(self) -> Floats:
        """The variance that counting adds on the latent scale."""
        return self.dispersion * np.exp(-self.mean.clip(-LARGEST_LOG, LARGEST_LOG))


@dataclass(frozen=True)
class Predictive:
    """Independent distributions at N points. Small counts are negative binomial."""

    latent: Latent
    transform: Transform
    shape: Shape
    closed: Bools | bool = False  # there `latent` is that of a rare count, whatever the transform

    @cached_property
    def mean(self) -> Floats:
        mean = np.empty(len(self.latent.mean))
        for where, part in self._parts:
            mean[where] = part.mean()
        return self.transform.origin + self.transform.unit * mean

    def quantiles(self, probabilities: Floats) -> Floats:
        """(len(probabilities), N)."""
        scores = ndtri(np.asarray(probabilities, float))
        return self.at_scores(np.repeat(scores[:, None], len(self.latent.mean), axis=1))

    def at_scores(self, scores: Floats) -> Floats:
        """The values whose probabilities are those of standard normal `scores` (K, N)."""
        units = np.empty(scores.shape)
        for where, part in self._parts:
            units[:, where] = part.at_scores(scores[:, where])
        return self.transform.origin + self.transform.unit * units

    def log_density(self, y: Floats) -> Floats:
        """Of each y; for counts, the log of its probability."""
        units, density = self.transform.units(y), np.empty(len(y))
        for where, part in self._parts:
            density[where] = part.log_density(units[where])
        return density if self.transform.whole else density - np.log(self.transform.unit)

    def tail_probability(self, y: Floats) -> Floats:
        """Twice the chance of a value as far out as y, on its side."""
        units, tail = self.transform.units(y), np.empty(len(y))
        for where, part in self._parts:
            tail[where] = np.minimum(*part.tails(units[where]))
        return np.minimum(2 * tail, 1)

    @cached_property
    def _parts(self) -> list[tuple[Bools, SmallCounts | Warped]]:
        mean, variance, dispersion = self.latent
        mean = self.transform.restrain(mean, variance)
        small = np.full(len(mean), self.closed)
        if self.transform.whole:
            small |= SmallCounts.suits(mean, variance, dispersion)
        parts: list[tuple[Bools, SmallCounts | Warped]] = []
        if small.any():
            parts.append((small, SmallCounts.of(mean[small], variance[small], dispersion[small])))
        if not small.all():
            rest = mean[~small], variance[~small], dispersion[~small]
            parts.append((~small, Warped.of(*rest, self.transform, self.shape)))
        return parts
