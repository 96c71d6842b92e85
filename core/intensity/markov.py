"""A Matérn-3/2 Gaussian process in state-space form, so that conditioning on n points costs O(n).

The state is the process and its slope, the slope in units of ℓ/√3 so that both have variance σ².
Each point carries a Gaussian site exp(η f − τ f² / 2). The recursions are the Kalman filter and
the disturbance smoother, written with τ rather than 1/τ because empty stretches have τ near zero.
"""

import math

import numpy as np

from core.arrays import Floats
from core.compiled import compiled


@compiled
def transitions(times: Floats, length_scale: float) -> Floats:
    """(n, 3): a, b, c of the matrix [[a, b], [−b, c]] that moves the state on from each time."""
    moves = np.zeros((len(times), 3))
    for i in range(len(times) - 1):
        gap = math.sqrt(3.0) * (times[i + 1] - times[i]) / length_scale
        decay = math.exp(-gap)
        moves[i, 0] = decay * (1.0 + gap)
        moves[i, 1] = decay * gap
        moves[i, 2] = decay * (1.0 - gap)
    return moves


@compiled
def factorise(moves: Floats, prior_variance: float, precision: Floats, factor: Floats) -> None:
    """Fill `factor` (n, 3): the predicted var(f) and cov(f, slope), and 1 / (1 + τ var(f))."""
    p00, p01, p11 = prior_variance, 0.0, prior_variance
    for i in range(len(precision)):
        kept = 1.0 / (1.0 + precision[i] * p00)
        factor[i, 0], factor[i, 1], factor[i, 2] = p00, p01, kept
        # By stationarity the next covariance is σ²I + A (P − σ²I) Aᵀ.
        d00 = p00 * kept - prior_variance
        d01 = p01 * kept
        d11 = p11 - p01 * p01 * precision[i] * kept - prior_variance
        a, b, c = moves[i, 0], moves[i, 1], moves[i, 2]
        p00 = prior_variance + a * a * d00 + 2.0 * a * b * d01 + b * b * d11
        p01 = (a * c - b * b) * d01 - a * b * d00 + b * c * d11
        p11 = prior_variance + b * b * d00 - 2.0 * b * c * d01 + c * c * d11


@compiled
def posterior_variance(moves: Floats, precision: Floats, factor: Floats, out: Floats) -> None:
    """Fill `out` (n,) with the diagonal of (K⁻¹ + diag τ)⁻¹."""
    n00 = n01 = n11 = 0.0
    for i in range(len(precision) - 1, -1, -1):
        a, b, c = moves[i, 0], moves[i, 1], moves[i, 2]
        m00 = a * a * n00 - 2.0 * a * b * n01 + b * b * n11
        m01 = a * b * n00 + (a * c - b * b) * n01 - b * c * n11
        n11 = b * b * n00 + 2.0 * b * c * n01 + c * c * n11
        kept = factor[i, 2]
        f00, f01 = factor[i, 0] * kept, factor[i, 1] * kept
        out[i] = f00 - (f00 * f00 * m00 + 2.0 * f00 * f01 * m01 + f01 * f01 * n11)
        gain = f01 * precision[i]
        n00 = precision[i] * kept + kept * kept * m00 - 2.0 * kept * gain * m01 + gain * gain * n11
        n01 = kept * m01 - gain * n11


@compiled
def posterior_mean(
    moves: Floats, precision: Floats, factor: Floats, shift: Floats, out: Floats
) -> None:
    """Fill `out` (n,) with (K⁻¹ + diag τ)⁻¹ η, where η is `shift`."""
    value = slope = 0.0
    for i in range(len(precision)):
        surprise = (shift[i] - precision[i] * value) * factor[i, 2]
        value += factor[i, 0] * surprise
        slope += factor[i, 1] * surprise
        out[i] = value
        a, b, c = moves[i, 0], moves[i, 1], moves[i, 2]
        value, slope = a * value + b * slope, c * slope - b * value
    r0 = r1 = 0.0
    for i in range(len(precision) - 1, -1, -1):
        a, b, c = moves[i, 0], moves[i, 1], moves[i, 2]
        r0, r1 = a * r0 - b * r1, b * r0 + c * r1
        out[i] += (factor[i, 0] * r0 + factor[i, 1] * r1) * factor[i, 2]
        r0 += shift[i] - precision[i] * out[i]
