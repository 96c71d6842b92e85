"""Choosing the number of clusters by the average silhouette (the thesis's section 4.2)."""

import numpy as np

from core.arrays import Floats, Ints
from core.cluster import kpsc

CANDIDATES = range(2, 25)
_SAMPLE = 2_000
_STARTS = 4
_DISCOUNT = 1 / 8  # doubling k must raise the silhouette by 9%


class Judge:
    """Scores partitions on one sample, drawn before any distance is taken."""

    def __init__(self, points: Floats, rng: np.random.Generator) -> None:
        self.points = kpsc.sample(points, _SAMPLE, rng)
        self._distances = np.maximum(1 - (self.points @ self.points.T) ** 2, 0)
        np.fill_diagonal(self._distances, 0)

    def score(self, directions: Floats) -> float:
        return silhouette(self._distances, next(kpsc.sweeps(self.points, directions)).labels)


def silhouette(distances: Floats, labels: Ints) -> float:
    """The mean of (b − a) / max(a, b), from (n, n) distances.

    a is a point's mean distance to the rest of its cluster and b that to the nearest other cluster.
    A point counts as zero if it is alone in its cluster, or if there is no other cluster.
    """
    members = labels[:, None] == np.unique(labels)  # (n, k)
    sizes = members.sum(axis=0)
    if len(sizes) < 2:
        return 0.0
    totals = distances @ members
    companions = members @ sizes - 1
    inside = totals[members] / np.maximum(companions, 1)
    outside = np.where(members, np.inf, totals / sizes).min(axis=1)
    scores = (outside - inside) / np.maximum(np.maximum(inside, outside), np.finfo(float).tiny)
    return float(np.mean(scores * (companions > 0)))


def try_sizes(judge: Judge, rng: np.random.Generator) -> dict[int, float]:
    """The silhouette of each candidate k, as far as the sample has that many distinct shapes."""
    scores = {}
    for k in CANDIDATES:
        directions = kpsc.search(judge.points, k, rng, _STARTS).directions
        if len(directions) < k:
            break
        scores[k] = judge.score(directions)
    return scores


def choose_size(scores: dict[int, float]) -> int:
    """Silhouettes level off or creep upward past the true k, so the best alone would overshoot."""
    return max(scores, key=lambda k: scores[k] / k**_DISCOUNT, default=1)
