"""Greedy choice of the most uncertain points: a pivoted Cholesky factorisation."""

from collections.abc import Callable

import numpy as np

from core.arrays import Floats, Ints


def pick_most_uncertain(
    variance: Floats,
    covariance_with: Callable[[int], Floats],
    noise_variance: float,
    importance: Floats,
    count: int,
) -> tuple[Ints, Floats]:
    """Up to `count` distinct points of n, and each one's variance at the time that it was picked.

    Each pick has the largest `importance` times variance, given noisy observations of the earlier
    picks. Only their rows of the covariance are formed, so memory is O(count · n).
    """
    count = min(count, len(variance))
    picks, variances = np.empty(count, np.int64), np.empty(count)
    factor = np.empty((count, len(variance)))
    for i in range(count):
        score = importance * variance
        score[picks[:i]] = -1
        picks[i] = pick = int(score.argmax())
        variances[i] = variance[pick]
        row = covariance_with(pick) - factor[:i, pick] @ factor[:i]
        bound = np.sqrt(variance)  # Cauchy-Schwarz; once little is left, rounding errors break it
        factor[i] = np.minimum(
            np.maximum(row / (variances[i] + noise_variance) ** 0.5, -bound), bound
        )
        variance = np.maximum(variance - factor[i] ** 2, 0)
    return picks, variances
