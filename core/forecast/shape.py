"""The shape of the errors: a rising map from normal scores to standardised errors."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats

KNOTS = np.array([-1.96, -1.28, -0.67, 0.0, 0.67, 1.28, 1.96])
_FAR = 1e6  # nothing lies beyond this score
_SCORES = np.array([-_FAR, *KNOTS, _FAR])
_TAIL_STEEPENING = 1.4


@dataclass(frozen=True)
class Shape:
    """Linear between its knots."""

    errors: Floats  # at each of _SCORES

    @classmethod
    def through(cls, errors: Floats) -> "Shape":
        """From the errors at `KNOTS`. The tails are somewhat steeper than the last pieces."""
        reach = _TAIL_STEEPENING * (_FAR - KNOTS[-1]) / (KNOTS[-1] - KNOTS[-2])
        low, high = errors[0] - errors[1], errors[-1] - errors[-2]
        return cls(np.array([errors[0] + reach * low, *errors, errors[-1] + reach * high]))

    def error(self, scores: Floats) -> Floats:
        return np.interp(scores, _SCORES, self.errors)

    def score(self, errors: Floats) -> Floats:
        return np.interp(errors, self.errors, _SCORES)

    def slope(self, scores: Floats) -> Floats:
        return (np.diff(self.errors) / np.diff(_SCORES))[np.searchsorted(KNOTS, scores)]


NORMAL = Shape(_SCORES)
HEAVY_TAILED = Shape.through(KNOTS * (1 + 0.07 * (KNOTS**2 - 2)))
