"""The shape of the errors: a rising map from normal scores to standardised errors."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats

# The outer knots are so far out that nothing lies beyond them.
SCORES = np.array([-1e9, -2.6, -1.96, -1.28, -0.67, 0.0, 0.67, 1.28, 1.96, 2.6, 1e9])


@dataclass(frozen=True)
class Shape:
    """Linear between its knots."""

    errors: Floats  # at each of SCORES

    @classmethod
    def through(cls, inner: Floats) -> "Shape":
        """From the errors at the inner knots; the tails keep the last slopes."""
        slopes = np.diff(inner) / np.diff(SCORES[1:-1])
        reach = SCORES[-1] - SCORES[-2]
        return cls(np.array([inner[0] - reach * slopes[0], *inner, inner[-1] + reach * slopes[-1]]))

    def error(self, scores: Floats) -> Floats:
        return np.interp(scores, SCORES, self.errors)

    def score(self, errors: Floats) -> Floats:
        return np.interp(errors, self.errors, SCORES)

    def slope(self, scores: Floats) -> Floats:
        return (np.diff(self.errors) / np.diff(SCORES))[np.searchsorted(SCORES[1:-1], scores)]


NORMAL = Shape(SCORES)
