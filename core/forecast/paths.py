"""Joint draws of the latent process, (Q, count) about a mean of zero and without noise."""

import numpy as np
from numpy.random import Generator

from core.arrays import Floats
from core.forecast.posterior import Posterior, Query
from core.forecast.system import System

_CELLS = 2**21  # points times paths, held at once
_JITTER = 1e-11  # of the states' variance, since a time may be asked for twice


def prior_deviations(posterior: Posterior, query: Query, count: int, rng: Generator) -> Floats:
    return _renewals(posterior, query, np.inf, count, rng)


def posterior_deviations(posterior: Posterior, query: Query, count: int, rng: Generator) -> Floats:
    leads = posterior.leads(query.x)
    if leads.min() <= 0:
        return _by_smoothing(posterior, query, count, rng)
    faded, covariance = posterior.faded_loadings(query), posterior.linear.track.last_covariance
    draws = _renewals(posterior, query, leads.min(), count, rng)
    draws += faded @ _root(covariance) @ rng.standard_normal((len(covariance), count))
    coefficients = rng.standard_normal((len(posterior.regression.root), count))
    for rows, errors in posterior.effect_errors_ahead(query, faded):
        draws[rows] += errors @ coefficients
    return draws


def _by_smoothing(posterior: Posterior, query: Query, count: int, rng: Generator) -> Floats:
    """The smoother's errors on paths from the prior are draws from the posterior, less its mean."""
    both = posterior.interleave(query, query.emission.loadings)
    system, draws = both.system, np.zeros((len(query.x), count))
    for errors in posterior.effect_errors(both, query, True):
        draws += errors @ rng.standard_normal((errors.shape[1], count))
    prior = _noiseless(posterior, system.steps, system.loadings, system.volatility, system.shocks)
    noise, width = np.sqrt(system.noise[both.observed, None]), max(1, _CELLS // len(system.steps))
    for some in (draws[:, start : start + width] for start in range(0, count, width)):
        paths = prior.draw(some.shape[1], rng)
        observed = paths[both.observed] + noise * rng.standard_normal((len(noise), some.shape[1]))
        some += both.errors(observed, paths[both.asked])
    return draws


def _renewals(
    posterior: Posterior, query: Query, first_step: float, count: int, rng: Generator
) -> Floats:
    """From a state of zero, `first_step` before the earliest query."""
    order = np.argsort(query.x)
    steps = posterior.problem.process.steps(query.x[order])
    steps[0] = first_step
    model = (
        steps,
        query.emission.loadings[order],
        query.volatility[order],
        np.zeros((len(order), 0)),
    )
    return _noiseless(posterior, *model).draw(count, rng)[np.argsort(order)]


def _noiseless(
    posterior: Posterior, steps: Floats, loadings: Floats, volatility: Floats, shocks: Floats
) -> System:
    rates, stationary = posterior.linear.system.rates, posterior.linear.system.stationary
    jitter = np.full(len(steps), _JITTER * stationary.trace())
    return System.factorised(steps, rates, stationary, loadings, volatility, shocks, jitter)


def _root(covariance: Floats) -> Floats:
    """By eigenvectors, since the slope's two states make a covariance nearly singular."""
    sizes, directions = np.linalg.eigh(covariance)
    return directions * np.sqrt(np.maximum(sizes, 0))
