"""Dense, slow twins of the routines in core.intensity, and simulated users."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import gammaln, logsumexp


def matern(times, amplitude, length_scale):
    lag = np.sqrt(3) * np.abs(np.subtract.outer(times, times)) / length_scale
    return amplitude**2 * (1 + lag) * np.exp(-lag)


def variational_poisson(counts, widths, covariance, level_variance=1e5):
    """The best Gaussian by direct optimisation: its bound, and its mean and variance.

    The bound is shifted so that the broad prior on the level acts as one of density 1.
    """
    n = len(counts)
    prior = covariance + level_variance
    inverse, lower = np.linalg.inv(prior), np.tril_indices(n)

    def unpack(vector):
        root = np.zeros((n, n))
        root[lower] = vector[n:]
        return vector[:n], root

    def loss(vector):
        mean, root = unpack(vector)
        expected = widths * np.exp(mean + (root**2).sum(axis=1) / 2)
        divergence = (np.trace(inverse @ root @ root.T) + mean @ inverse @ mean - n) / 2
        divergence += np.linalg.slogdet(prior)[1] / 2 - np.log(np.abs(root.diagonal())).sum()
        return divergence - counts @ mean + expected.sum()

    best = minimize(loss, np.r_[np.zeros(n), 0.3 * np.eye(n)[lower]], method="BFGS", jac="3-point")
    mean, root = unpack(best.x)
    return np.log(2 * np.pi * level_variance) / 2 - best.fun, mean, (root**2).sum(axis=1)


def log_evidence(counts, widths, covariance, burstiness, rng, draws=4_000):
    """Of the negative binomial model: Monte Carlo over the process, a grid over the level."""
    levels, spacing = np.linspace(-8, 8, 161, retstep=True)
    process = rng.multivariate_normal(np.zeros(len(counts)), covariance, draws)
    log_rate, shape = process + levels[:, None, None], widths / burstiness
    terms = counts * (log_rate - np.log(shape)) + gammaln(shape + counts) - gammaln(shape)
    terms -= (counts + shape) * np.log1p(burstiness * np.exp(log_rate))
    return logsumexp(terms.sum(axis=2)) + np.log(spacing / draws)


def draw(rate, rng):
    steps = np.repeat(np.arange(len(rate)), rng.poisson(rate))
    return steps + rng.random(len(steps))


def wave(events, rng, steps=365):
    time = np.linspace(0, 1, steps)
    rate = np.exp(np.sin(2 * np.pi * (rng.uniform(1, 3) * time + rng.random())))
    return events * rate / rate.sum()
