"""Slow twins of the clustering's routines, written from the equations, and simulated series."""

from math import ceil, exp

import numpy as np


def temporal_kernel(s, t, measure):
    """k(s, t) between pieces s and t."""
    width = measure.sigma / ceil(measure.steps / measure.pieces)
    if s == t or width == 0:
        return float(s == t)
    if measure.kernel == "uniform":
        return float(abs(s - t) < width)
    return exp(-((s - t) ** 2) / (2 * width**2))


def double_sum(x, y, scale, measure):
    """Σ_s Σ_t k(s, t) ‖p_s − α q_t‖² of (2.44), over the steps that both pieces have."""
    size = ceil(measure.steps / measure.pieces)
    total = 0.0
    for s in range(measure.pieces):
        for t in range(measure.pieces):
            pairs = zip(x[s * size : (s + 1) * size], y[t * size : (t + 1) * size], strict=False)
            total += temporal_kernel(s, t, measure) * sum((p - scale * q) ** 2 for p, q in pairs)
    return total


def kernel_matrix(measure):
    """K ⊗ I_G, cropped to the grid."""
    pieces = range(measure.pieces)
    between = [[temporal_kernel(s, t, measure) for t in pieces] for s in pieces]
    full = np.kron(between, np.eye(ceil(measure.steps / measure.pieces)))
    return full[: measure.steps, : measure.steps]


def shapes(series, measure):
    matrix = kernel_matrix(measure)
    smoothed = series @ matrix / np.sqrt(matrix.sum(axis=1))
    return smoothed / np.linalg.norm(smoothed, axis=1, keepdims=True)


def best_centroid(series, measure):
    """L^(−1/2) times the top eigenvector of Σ zzᵀ, summing to one."""
    z = shapes(series, measure)
    centroid = np.linalg.eigh(z.T @ z)[1][:, -1] / np.sqrt(kernel_matrix(measure).sum(axis=1))
    return centroid / centroid.sum()


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def bump(centre, width=4.0, steps=120):
    return np.exp(-0.5 * ((np.arange(steps) - centre) / width) ** 2)


def planted(centres, sizes, seed=0, steps=120):
    """Noisy, shifted bumps of very different volume, in random order, and the group of each."""
    rng = np.random.default_rng(seed)
    truth = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    rates = np.array([bump(centres[group] + rng.normal(0, 1.5), steps=steps) for group in truth])
    counts = rng.poisson(rates * rng.uniform(5, 100, (len(truth), 1)) + 0.05)
    return counts.astype(float), truth
