"""How well clusters stand apart (the thesis's section 4.2)."""

import numpy as np

from core.arrays import Floats, Ints
from core.cluster.measure import unit_rows


def distances_between(points: Floats) -> Floats:
    """(n, n) from coordinates (n, r), which must be a sample."""
    unit = unit_rows(points)  # else what the embedding left out would count as distance
    distances = unit @ unit.T
    np.subtract(1, np.square(distances, out=distances), out=distances).clip(0, out=distances)
    np.fill_diagonal(distances, 0)
    return distances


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
