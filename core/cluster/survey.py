"""Choosing k and the measure, on a sample of the series."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.cluster import kpsc
from core.cluster.embedding import embed
from core.cluster.gaps import axis_of, join_unseparated
from core.cluster.measure import Measure, Rows
from core.cluster.silhouette import distances_between, silhouette

_SAMPLE = 2_000
_SIZES = range(2, 25)
_STARTS = 4
_DISCOUNT = 1 / 8  # on a continuum, doubling k must raise the silhouette by 9%
_DISTINCT = 0.5  # the silhouette from which clusters are groups, not slices of a continuum


class Plan(NamedTuple):
    measure: Measure
    k: int
    start: Floats | None = None  # (k, D) the directions of separate groups, if there are any


class View:
    """The sample under one measure."""

    def __init__(self, measure: Measure, series: Rows) -> None:
        self.measure, self._series = measure, series

    @cached_property
    def _embedding(self) -> tuple[Floats, Floats]:
        return embed(self.measure, self._series)

    @property
    def points(self) -> Floats:
        return self._embedding[0]

    @cached_property
    def _distances(self) -> Floats:
        return distances_between(self.points)

    def silhouette(self, labels: Ints) -> float:
        return silhouette(self._distances, labels)

    def descend_from(self, labels: Ints) -> kpsc.Partition:
        axes = [axis_of(self.points[labels == label]) for label in range(labels.max() + 1)]
        return kpsc.descend(self.points, np.array(axes))

    def plan(self, partition: kpsc.Partition, k: int) -> Plan:
        return Plan(self.measure, k, partition.directions @ self._embedding[1])


class Survey:
    """`measures` rise in sigma. Silhouettes are taken under the middle one, and gaps are sought
    under the widest, where a behaviour's early and late members still lie along one line."""

    def __init__(self, series: Rows, measures: Sequence[Measure], seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._rows = kpsc.sample(np.flatnonzero(series.any(axis=1)), _SAMPLE, self._rng)
        sample = series[self._rows]
        self._views = [View(measure, sample) for measure in measures]
        self._middle, self._widest = self._views[len(measures) // 2], self._views[-1]
        self.silhouettes: dict[int, float] = {}  # for each k tried

    def choose_k(self) -> Plan:
        partitions = self._try_sizes()
        if not partitions:
            return Plan(self._views[0].measure, 1)
        scores = self.silhouettes
        best = max(scores, key=lambda k: scores[k])
        groups = join_unseparated(self._widest.points, partitions[best])
        if self._widest.silhouette(groups) >= _DISTINCT:
            return self._keeping(groups, int(groups.max()) + 1)
        return Plan(self._views[0].measure, max(scores, key=lambda k: scores[k] / k**_DISCOUNT))

    def choose_measure(self, k: int) -> Plan:
        """The narrowest, unless the series fall into about k separate groups that need another."""
        if len(self._views) > 1 and k in _SIZES:
            labels = kpsc.search(self._widest.points, k, self._rng).labels
            if self._widest.silhouette(labels) >= _DISTINCT and 2 * self._lone(labels) >= k:
                return self._keeping(labels, k)
        return Plan(self._views[0].measure, k)

    def record(self, k: int, clusters: Ints) -> None:
        """Score all the series' clusters (N,). Each k keeps the best silhouette seen."""
        score = self._middle.silhouette(clusters[self._rows])
        self.silhouettes[k] = max(score, self.silhouettes.get(k, score))

    def _try_sizes(self) -> dict[int, Ints]:
        """Labels for each k, as far as the sample has that many distinct shapes."""
        partitions = {}
        for k in _SIZES:
            partition = kpsc.search(self._middle.points, k, self._rng, _STARTS)
            if len(partition.directions) < k:
                break
            partitions[k] = partition.labels
            self.silhouettes[k] = self._middle.silhouette(partition.labels)
        return partitions

    def _lone(self, labels: Ints) -> int:
        """How many clusters have a gap to every other."""
        firsts = np.unique(labels, return_index=True)[1]
        return int(np.sum(np.bincount(join_unseparated(self._widest.points, labels)[firsts]) == 1))

    def _keeping(self, groups: Ints, k: int) -> Plan:
        """The measure under which K-PSC keeps these groups best, and of equals the narrowest."""
        groups = np.unique(groups, return_inverse=True)[1]
        outcomes = [view.descend_from(groups) for view in self._views]
        choice = int(np.argmax([np.sum(outcome.labels == groups) for outcome in outcomes]))
        return self._views[choice].plan(outcomes[choice], k)
