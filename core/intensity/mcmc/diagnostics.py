"""Whether chains have mixed. `draws` is (chains, draws, quantities) throughout."""

import numpy as np

from core.arrays import Floats


def r_hat(draws: Floats) -> Floats:
    """(quantities,) the split R̂: near 1 when the halves of all the chains look alike."""
    within, total = _variances(_halves(draws))
    return np.sqrt(total / within)


def effective_size(draws: Floats) -> Floats:
    """(quantities,) how many independent draws would give as precise a mean."""
    halves = _halves(draws)
    chains, length, _ = halves.shape
    within, total = _variances(halves)
    spectrum = np.fft.rfft(halves - halves.mean(axis=1, keepdims=True), 2 * length, axis=1)
    covariance = np.fft.irfft(np.abs(spectrum) ** 2, axis=1)[:, :length].mean(axis=0) / length
    correlation = 1 - (within - covariance) / total
    # Geyer's rule: add up the correlations in pairs, until a pair is negative.
    pairs = correlation[0:-1:2] + correlation[1::2]
    time = 2 * (pairs * np.cumprod(pairs > 0, axis=0)).sum(axis=0) - 1
    return chains * length / np.maximum(time, 1.0)


def _halves(draws: Floats) -> Floats:
    half = draws.shape[1] // 2
    return np.concatenate([draws[:, :half], draws[:, -half:]])


def _variances(chains: Floats) -> tuple[Floats, Floats]:
    """Within a chain, and over all of them."""
    length = chains.shape[1]
    within = chains.var(axis=1, ddof=1).mean(axis=0)
    return within, within * (length - 1) / length + chains.mean(axis=1).var(axis=0, ddof=1)
