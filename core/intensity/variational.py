"""The variational posterior of one user's rate, at fixed hyperparameters.

The rate in a step is exp(f) · g. The trend f is a constant with a flat prior plus a Matérn process.
The burst factor g is gamma with mean 1 and variance d, new in each step. With g integrated out, a
cell of width w that holds y events has the negative binomial log likelihood

    y f − (y + w/d) log(1 + d exp f) + terms without f.

Under q(f) = N(m, v), a tilted form of Jensen's inequality replaces exp f in that logarithm
by exp u, where u = m + (1/2 − s) v and s = d exp u / (1 + d exp u), and adds s²v/2 to it. With
d = 0 it is exact and exp u is the mean of exp f. The bound is stationary in the constant when the
expected counts add up to the observed ones, which Laplace's exp(m + v/2) does not achieve.
"""

import math

import numpy as np

from core.arrays import Floats
from core.compiled import compiled
from core.intensity.markov import factorise, posterior_mean, posterior_variance

_MAX_ITERATIONS = 60
_TOLERANCE = 0.1  # on Σ τ Δu², which is about twice what the last step added to the bound


@compiled
def fit_trend(
    counts: Floats,
    widths: Floats,
    moves: Floats,
    amplitude: float,
    burstiness: float,
    trend: Floats,
    variance: Floats,
) -> float:
    """Raise the bound on the log evidence, and return it. All arrays have a row for each cell.

    `trend` holds a guess at u, which is improved in place. `variance` is filled with v.
    """
    n = len(counts)
    factor = np.empty((n, 3))
    precision, shift, tilt = np.empty(n), np.empty(n), np.empty(n)
    mean, leverage = np.empty(n), np.empty(n)
    level_precision = 0.0
    for _ in range(_MAX_ITERATIONS):
        for i in range(n):
            rate = math.exp(trend[i])
            calm = 1.0 / (1.0 + burstiness * rate)  # 1 − s
            expected = (widths[i] + burstiness * counts[i]) * rate * calm
            precision[i], shift[i], tilt[i] = expected * calm, counts[i] - expected, calm - 0.5
        factorise(moves, amplitude * amplitude, precision, factor)
        posterior_variance(moves, precision, factor, variance)

        # The constant is eliminated by its Schur complement. `leverage` is how far it moves f.
        posterior_mean(moves, precision, factor, precision, leverage)
        level_precision = level_shift = 0.0
        for i in range(n):
            leverage[i] = 1.0 - leverage[i]
            level_precision += precision[i] * leverage[i]

        # A Newton step in u, with the new v. Stepping in m with the old v would oscillate.
        for i in range(n):
            variance[i] += leverage[i] * leverage[i] / level_precision
            shift[i] += precision[i] * (trend[i] - tilt[i] * variance[i])
            level_shift += shift[i] * leverage[i]
        posterior_mean(moves, precision, factor, shift, mean)
        change = 0.0
        for i in range(n):
            mean[i] += leverage[i] * level_shift / level_precision
            step = mean[i] + tilt[i] * variance[i] - trend[i]
            change += precision[i] * step * step
            trend[i] += step if abs(step) < 1.0 else math.copysign(1 + math.log(abs(step)), step)
        if change < _TOLERANCE:
            break

    divergence = 0.5 * math.log(level_precision / (2.0 * math.pi))
    for i in range(n):
        pull = shift[i] - precision[i] * mean[i]  # K⁻¹m
        divergence += 0.5 * (mean[i] * pull - precision[i] * variance[i] - math.log(factor[i, 2]))
    return _expected_log_likelihood(counts, widths, burstiness, mean, variance, tilt) - divergence


@compiled
def _expected_log_likelihood(
    counts: Floats, widths: Floats, burstiness: float, mean: Floats, variance: Floats, tilt: Floats
) -> float:
    """Of the events' times, so without the log y! of their counts."""
    total = 0.0
    for i in range(len(counts)):
        rate = math.exp(mean[i] + tilt[i] * variance[i])
        total += counts[i] * mean[i]
        if burstiness == 0.0:
            total -= widths[i] * rate
            continue
        shape = widths[i] / burstiness
        slack = 0.5 * (0.5 - tilt[i]) ** 2 * variance[i]
        total -= (counts[i] + shape) * (math.log1p(burstiness * rate) + slack)
        if counts[i] > 1.0:  # these terms cancel for fewer
            total += math.lgamma(shape + counts[i]) - math.lgamma(shape)
            total -= counts[i] * math.log(shape)
    return total
