"""One Markov chain over inducing values and hyperparameters, by elliptical slice sampling.

Ellipses drawn from the prior take tiny steps once there are many events. So the inducing values
are written as a Gaussian approximation of their posterior, applied to standard normal `noise`.
The approximation follows the hyperparameters, which therefore move freely too. Its error is the
"likelihood" of the slice sampler, so the chain still has the exact posterior as its target.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, Self, TypeVar

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from core.arrays import Floats
from core.intensity.mcmc.model import Hyperparameters, basis
from core.intensity.mcmc.quadrature import WEIGHTS, Events, normalise

Extra = TypeVar("Extra")

_NOISE_MOVES = 3  # for each move of the hyperparameters, which costs far more


def elliptical_slice(
    point: Floats,
    log_likelihood: float,
    evaluate: Callable[[Floats], tuple[float, Extra]],
    rng: np.random.Generator,
) -> tuple[Floats, float, Extra]:
    """One move under a standard normal prior."""
    other = rng.standard_normal(len(point))
    threshold = log_likelihood - rng.standard_exponential()
    angle = high = rng.uniform(0, 2 * math.pi)
    low = high - 2 * math.pi
    while True:
        proposal = point * math.cos(angle) + other * math.sin(angle)
        value, extra = evaluate(proposal)
        if value >= threshold or high - low < 1e-12:
            return proposal, value, extra
        low, high = (angle, high) if angle < 0 else (low, angle)
        angle = rng.uniform(low, high)


class Pilot(NamedTuple):
    """Where the likelihood is expanded. Means suit a skewed posterior better than its mode."""

    mass: Floats  # (nodes,) the mean share of the rate's integral
    log_rate: Floats  # (nodes,) the mean log rate

    @classmethod
    def of(cls, log_rates: Floats) -> Self:
        """From normalised log rates (draws, nodes)."""
        return cls(WEIGHTS * np.exp(log_rates).mean(axis=0), log_rates.mean(axis=0))


class Approximation(NamedTuple):
    """Whitened inducing values are ν = mean + root · noise; the log rate is Φν + offset."""

    features: Floats  # (nodes, M) Φ
    offset: Floats  # (nodes,)
    mean: Floats  # (M,)
    root: Floats  # (M, M), triangular
    log_determinant: float  # of `root`


def approximate(
    events: Events, points: Floats, hyper: Hyperparameters, pilot: Pilot
) -> Approximation:
    """The posterior if the likelihood were quadratic about `pilot`."""
    features, offset = basis(points, hyper)
    centred = features - pilot.mass @ features
    expected = events.count * pilot.mass
    precision = np.eye(len(points)) + (centred.T * expected) @ centred
    shift = centred.T @ (events.shares + expected * (pilot.log_rate - offset))
    factor = cholesky(precision, check_finite=False)
    root = solve_triangular(factor, np.eye(len(points)), check_finite=False)
    log_determinant = float(np.log(root.diagonal()).sum())
    return Approximation(features, offset, root @ (shift @ root), root, log_determinant)


class Chain:
    """Starts from hyperparameters drawn from their prior."""

    def __init__(self, events: Events, points: Floats, rng: np.random.Generator) -> None:
        self._events, self._points, self._rng = events, points, rng
        self._normal = rng.standard_normal(len(Hyperparameters._fields))
        self._noise = rng.standard_normal(len(points))

    def run(self, draws: int, pilot: Pilot) -> tuple[Floats, Floats]:
        """Normalised log rates (draws, nodes), and hyperparameters (draws, 5)."""

        def at_hyperparameters(normal: Floats) -> tuple[float, Approximation]:
            hyper = Hyperparameters.from_normal(normal)
            proposed = approximate(self._events, self._points, hyper, pilot)
            return self._error(proposed, self._noise)[0], proposed

        def at_noise(noise: Floats) -> tuple[float, Floats]:
            return self._error(current, noise)

        error, current = at_hyperparameters(self._normal)
        log_rates, hypers = [], []
        for _ in range(draws):
            self._normal, error, current = elliptical_slice(
                self._normal, error, at_hyperparameters, self._rng
            )
            self._move_by_prior(current)
            error = at_noise(self._noise)[0]
            for _ in range(_NOISE_MOVES):
                self._noise, error, log_rate = elliptical_slice(
                    self._noise, error, at_noise, self._rng
                )
            log_rates.append(normalise(log_rate))
            hypers.append(Hyperparameters.from_normal(self._normal))
        return np.array(log_rates), np.array(hypers)

    def _move_by_prior(self, current: Approximation) -> None:
        """Where there are no events the posterior has the prior's tail, which traps other moves."""

        def at_values(values: Floats) -> tuple[float, None]:
            return self._events.log_likelihood(current.features @ values + current.offset), None

        values = current.mean + current.root @ self._noise
        likelihood, _ = at_values(values)
        for _ in range(_NOISE_MOVES):
            values, likelihood, _ = elliptical_slice(values, likelihood, at_values, self._rng)
        self._noise = solve_triangular(current.root, values - current.mean, check_finite=False)

    def _error(self, approximation: Approximation, noise: Floats) -> tuple[float, Floats]:
        """The log of the posterior over its approximation, and the log rate (nodes,)."""
        values = approximation.mean + approximation.root @ noise
        log_rate = approximation.features @ values + approximation.offset
        log_prior_ratio = (noise @ noise - values @ values) / 2 + approximation.log_determinant
        return self._events.log_likelihood(log_rate) + float(log_prior_ratio), log_rate
