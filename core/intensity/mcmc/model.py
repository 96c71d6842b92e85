"""The log rate as a function of inducing values, on the SPGP+SIN-HS covariance (2.37, 2.38)."""

import math
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import ndtr

from core.arrays import Floats
from core.gp.kernels.squared_exponential import SquaredExponential
from core.gp.noise.sine import Sine
from core.intensity.mcmc.quadrature import NODES, WEIGHTS, Events

_SHORTEST_SCALE = 1 / 50  # of the window: what the nodes and the inducing points can resolve
_LONGEST_SCALE = 1.0
_MOST_POINTS = 56
_VARIANCE_LEFT = 0.002
_JITTER = 1e-6

_KERNEL, _NOISE = SquaredExponential("squared_exponential"), Sine()


class Hyperparameters(NamedTuple):
    """Times are shares of the window."""

    length_scale: float
    amplitude: float
    noise_amplitude: float
    noise_frequency: float
    noise_phase: float

    @classmethod
    def from_normal(cls, normal: Floats) -> Self:
        """Standard normal draws (5,) become draws from the prior."""
        scale, amplitude, noise, frequency, phase = normal.tolist()
        amplitude = 0.8 * math.exp(amplitude)
        return cls(
            _SHORTEST_SCALE * (_LONGEST_SCALE / _SHORTEST_SCALE) ** ndtr(scale),
            amplitude,
            0.01 * amplitude**2 * math.exp(noise),
            2 * math.exp(frequency),
            2 * math.pi * ndtr(phase),
        )


def choose_inducing_points(events: Events, length_scale: float) -> Floats:
    """Nodes, picked one at a time for the prior variance that each removes (sorted).

    Variance at the events counts for half, and variance over the window, which enters through the
    integral, for the other half.
    """
    # The chains visit length scales well below a first estimate, and need points for those too.
    length_scale = min(max(length_scale / 3, _SHORTEST_SCALE), 3 * _SHORTEST_SCALE)
    importance = (events.shares / events.count + WEIGHTS) / 2
    residual = _KERNEL.matrix(np.array([1.0, length_scale]), NODES, NODES)
    picks: list[int] = []
    while importance @ residual.diagonal() > _VARIANCE_LEFT and len(picks) < _MOST_POINTS:
        variance = residual.diagonal() + _JITTER
        pick = int(np.argmax(importance @ residual**2 / variance))
        residual = residual - np.outer(residual[pick], residual[pick] / variance[pick])
        picks.append(pick)
    return np.sort(NODES[picks])


def basis(points: Floats, hyper: Hyperparameters) -> tuple[Floats, Floats]:
    """Φ (nodes, M) and c (nodes,) such that the log rate is Φν + c, where ν ~ N(0, I).

    With H = K_ZZ + diag(h) = LLᵀ the inducing values are Lν. The process given them has mean Φν and
    some variance left, half of which is c: exp(Φν + c) is the mean of the rate.
    """
    values = np.array([hyper.amplitude**2, hyper.length_scale])
    noise, _ = _NOISE.evaluate(np.array(hyper[2:]), points)
    covariance = _KERNEL.matrix(values, points, points) + np.diag(noise + _JITTER * values[0])
    factor = cholesky(covariance, lower=True, check_finite=False)
    cross = _KERNEL.matrix(values, points, NODES)
    features = solve_triangular(factor, cross, lower=True, check_finite=False).T
    return features, (values[0] - (features**2).sum(axis=1)) / 2
