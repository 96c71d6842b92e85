"""Errors of a learned shape on the latent scale, carried back to the scale of the values."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr, ndtr

from core.arrays import Floats
from core.forecast.shape import Shape
from core.forecast.transforms import LOG, SQRT, Transform

_NODES = np.linspace(-5, 5, 51)
_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()
_TINY = 1e-300
_KNEE = 1.3  # this far above its centre, exp goes on as a line: a heavy tail keeps a sane mean
_FLATTENING = 0.3  # errors of real counts are less skewed than a log-normal's


@dataclass(frozen=True)
class Warped:
    """g(y + shift) = centre + spread × error, where g is the transform and y is in its units."""

    centre: Floats
    spread: Floats
    shift: Floats
    transform: Transform
    shape: Shape

    @classmethod
    def of(
        cls,
        latent: Floats,
        variance: Floats,
        dispersion: Floats,
        transform: Transform,
        shape: Shape,
    ) -> "Warped":
        if not transform.counted:
            return cls(latent, np.sqrt(variance), np.zeros_like(latent), transform, shape)
        # As in `tracking._surprise`: the shift grows with counting's share of the noise.
        rate = np.exp(latent)
        shift = np.minimum(dispersion / variance, 2 * rate + dispersion)
        shift = shift + _FLATTENING * rate
        spread = np.sqrt(rate * (rate * variance + dispersion)) / (rate + shift)
        return cls(np.log(rate + shift), spread, shift, transform, shape)

    def mean(self) -> Floats:
        return _WEIGHTS @ self.at_scores(_NODES[:, None])

    def at_scores(self, scores: Floats) -> Floats:
        y = self.centre + self.spread * self.shape.error(scores)
        if self.transform.name == LOG:
            knee = self.centre + _KNEE
            y = np.exp(np.minimum(y, knee)) * (1 + np.maximum(y - knee, 0)) - self.shift
        elif self.transform.name == SQRT:
            y = np.maximum(y, 0) ** 2
        y = np.maximum(y, self.transform.floor)
        return np.rint(y) if self.transform.whole else y

    def log_density(self, y: Floats) -> Floats:
        if self.transform.whole:
            low, high = self._scores_around(y)
            # Mirrored into the lower tail, where probabilities keep their digits.
            low, high = np.minimum(low, -high), np.minimum(high, -low)
            inside = -np.expm1(log_ndtr(low) - log_ndtr(high))
            return log_ndtr(high) + np.log(np.maximum(inside, _TINY))
        warped, stretch = self._warp(y)
        scores = self.shape.score((warped - self.centre) / self.spread)
        jacobian = np.log(stretch) - np.log(self.spread * self.shape.slope(scores))
        density = jacobian - (scores**2 + np.log(2 * np.pi)) / 2
        return np.where(y > self.transform.floor, density, log_ndtr(scores))

    def tails(self, y: Floats) -> tuple[Floats, Floats]:
        """The chances of y or less, and of y or more."""
        low, high = self._scores_around(y)
        return ndtr(high), ndtr(-low)

    def errors(self, y: Floats) -> Floats:
        return (self._warp(y)[0] - self.centre) / self.spread

    def _scores_around(self, y: Floats) -> tuple[Floats, Floats]:
        """The scores between which the value is y."""
        half = 0.5 * self.transform.whole
        low, high = (self.shape.score(self.errors(y + side)) for side in (-half, half))
        return np.where(y > self.transform.floor, low, -np.inf), high

    def _warp(self, y: Floats) -> tuple[Floats, Floats]:
        """g(y + shift) and its derivative."""
        positive = np.maximum(y + self.shift, _TINY)
        if self.transform.name == LOG:
            below = np.minimum(positive, np.exp(self.centre + _KNEE))
            return np.log(below) + positive / below - 1, 1 / below
        if self.transform.name == SQRT:
            return np.sqrt(positive), 0.5 / np.sqrt(positive)
        return y, np.ones_like(y)
