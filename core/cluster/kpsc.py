"""K-PSC (the thesis's Algorithm 1): k unit directions v that minimise Σ (1 − (zᵀv)²).

`points` are (N, r) coordinates of shapes, of length one or a little less; `directions` are (k, r).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import log
from typing import TypeVar

import numpy as np

from core.arrays import Floats, Ints
from core.cluster.embedding import SAME_SHAPE
from core.cluster.measure import squared_lengths, unit_rows
from core.compiled import compiled

STARTS = 10
_SAMPLE = 3_000  # points on which starts are compared,
_SAMPLE_PER_CLUSTER = 50  # or this many for each cluster, if that is more
_TOLERANCE = 1e-4  # the relative fall of the objective at which a descent ends
_MAX_SWEEPS = 300
_MAX_REFILLS = 5
_BLOCK_ROWS = 2_048

Blocks = Iterable[tuple[slice, Floats]]
Array = TypeVar("Array", Floats, Ints)


@dataclass(frozen=True)
class Partition:
    """Points assigned to their nearest directions."""

    directions: Floats  # (k, r)
    labels: Ints  # (N,)
    cosines: Floats  # (N,) zᵀv with the point's own direction
    pulls: Floats  # (k, r) Σ (zᵀv) z over each cluster: one power step towards its top eigenvector

    @property
    def objective(self) -> float:
        return float(len(self.cosines) - self.cosines @ self.cosines)


def assign(blocks: Blocks, count: int, directions: Floats) -> Partition:
    """The assignment step, for `count` points that arrive in blocks."""
    labels, cosines = np.empty(count, np.int64), np.empty(count)
    pulls = np.zeros(directions.shape)
    for rows, points in blocks:
        labels[rows], cosines[rows] = _nearest(points, points @ directions.T, pulls)
    return Partition(directions, labels, cosines, pulls)


def sweeps(points: Floats, directions: Floats) -> Iterator[Partition]:
    """Assign and refine by turns. Neither step raises the objective.

    A cluster that loses its last member gets the zero direction, and stays empty.
    """
    cuts = [slice(first, first + _BLOCK_ROWS) for first in range(0, len(points), _BLOCK_ROWS)]
    while True:
        partition = assign(((rows, points[rows]) for rows in cuts), len(points), directions)
        yield partition
        directions = unit_rows(partition.pulls)


def descend(points: Floats, directions: Floats) -> Partition:
    """Sweep until the objective stops falling."""
    previous = np.inf
    for partition in islice(sweeps(points, directions), _MAX_SWEEPS):
        if partition.objective >= previous * (1 - _TOLERANCE) - SAME_SHAPE:
            break
        previous = partition.objective
    return partition


def add_seeds(points: Floats, directions: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Extend the directions to k by greedy k-means++, or until every distinct shape has one."""
    if len(directions) >= k:
        return directions
    lengths = squared_lengths(points)
    gaps = lengths - next(sweeps(points, directions)).cosines ** 2 if len(directions) else lengths
    seeds = list(directions)
    while len(seeds) < k:
        odds = np.cumsum(np.where(gaps > SAME_SHAPE, gaps, 0))
        if odds[-1] == 0:
            break
        drawn = np.searchsorted(odds, rng.random(2 + int(log(k))) * odds[-1], side="right")
        candidates = unit_rows(points[drawn])
        outcomes = np.minimum(gaps, lengths - (candidates @ points.T) ** 2)
        best = outcomes.sum(axis=1).argmin()
        seeds.append(candidates[best])
        gaps = outcomes[best]
    return np.array(seeds)


def fill(points: Floats, directions: Floats, k: int, rng: np.random.Generator) -> Partition:
    """Descend from the directions to k clusters, seeding those that are missing or run empty."""
    for _ in range(_MAX_REFILLS):
        partition = descend(points, add_seeds(points, directions, k, rng))
        occupied = partition.pulls.any(axis=1)
        if occupied.all():
            break
        directions = partition.directions[occupied]
    return partition


def search(points: Floats, k: int, rng: np.random.Generator, starts: int = STARTS) -> Partition:
    """The best of several starts. They compete on a sample, and the winner descends on all."""
    rivals = sample(points, max(_SAMPLE, _SAMPLE_PER_CLUSTER * k), rng)
    outcomes = (fill(rivals, points[:0], k, rng) for _ in range(starts))
    best = min(outcomes, key=lambda partition: partition.objective)
    return best if rivals is points else fill(points, best.directions, k, rng)


def sample(rows: Array, size: int, rng: np.random.Generator) -> Array:
    return rows if len(rows) <= size else rows[rng.choice(len(rows), size, replace=False)]


@compiled
def _nearest(points: Floats, cosines: Floats, pulls: Floats) -> tuple[Ints, Floats]:
    """Each point's column of largest |cosine| and that cosine. Adds the points to `pulls`."""
    labels = np.empty(len(points), np.int64)
    own = np.empty(len(points))
    for i in range(len(points)):
        label, largest = 0, -1.0
        for j in range(cosines.shape[1]):
            if abs(cosines[i, j]) > largest:
                label, largest = j, abs(cosines[i, j])
        cosine = cosines[i, label]
        labels[i], own[i] = label, cosine
        for d in range(points.shape[1]):
            pulls[label, d] += cosine * points[i, d]
    return labels, own
