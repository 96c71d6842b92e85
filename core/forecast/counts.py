"""The negative binomial, for counts so small that their whole numbers matter."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincc, gammaln, ndtr

from core.arrays import Bools, Floats
from core.compiled import compiled

_LARGEST_MEAN = 30.0  # at a dispersion of 1; burstier counts meet zero at up to ten times this
_LARGEST_DISPERSION, _LARGEST_VARIANCE = 1000.0, 4.0  # they bound the search for a quantile
_LEAST_DISPERSION = 0.6  # no negative binomial is as regular as counts below this
_NEAR_POISSON = 0.999  # the largest ratio of mean to variance


@dataclass(frozen=True)
class SmallCounts:
    size: Floats
    success: Floats  # the ratio of mean to variance

    @staticmethod
    def suits(latent: Floats, variance: Floats, dispersion: Floats) -> Bools:
        """Where the count is small, and counting is most of its uncertainty."""
        rate = np.exp(latent)
        irregular = (dispersion > _LEAST_DISPERSION) | (rate < 0.5)
        small = rate < _LARGEST_MEAN * np.clip(dispersion, 1, 10)
        counting = (rate * variance < dispersion) & (dispersion < _LARGEST_DISPERSION)
        return small & counting & irregular

    @classmethod
    def of(cls, latent: Floats, variance: Floats, dispersion: Floats) -> "SmallCounts":
        variance = np.minimum(variance, _LARGEST_VARIANCE)
        mean = np.exp(latent + np.minimum(variance, 1) / 2)
        success = np.minimum(1 / (dispersion + mean * np.expm1(variance)), _NEAR_POISSON)
        return cls(mean * success / (1 - success), success)

    def mean(self) -> Floats:
        return self.size * (1 - self.success) / self.success

    def at_scores(self, scores: Floats) -> Floats:
        return _quantiles(np.ascontiguousarray(ndtr(scores)), self.size, self.success)

    def log_density(self, y: Floats) -> Floats:
        y = np.maximum(y, 0)
        ways = gammaln(y + self.size) - gammaln(self.size) - gammaln(y + 1)
        return ways + self.size * np.log(self.success) + y * np.log1p(-self.success)

    def tails(self, y: Floats) -> tuple[Floats, Floats]:
        """The chances of y or less, and of y or more."""
        above = np.where(y > 0, betaincc(self.size, np.maximum(y, 1), self.success), 1.0)
        return betainc(self.size, y + 1, self.success), above


@compiled
def _quantiles(probabilities: Floats, size: Floats, success: Floats) -> Floats:
    quantiles = np.empty_like(probabilities)
    for i in range(len(size)):
        none = success[i] ** size[i]
        for k in range(len(probabilities)):
            count, mass, total = 0.0, none, none
            while total < min(probabilities[k, i], 1.0 - 1e-9):
                mass *= (count + size[i]) / (count + 1.0) * (1.0 - success[i])
                total += mass
                count += 1.0
            quantiles[k, i] = count
    return quantiles
