"""Numbered centroids under one measure: what a clustering stores, and new series are placed in."""

from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, PlainData
from core.cluster import kpsc
from core.cluster.measure import Measure, Rows
from core.errors import DataError

LEFT_OUT = -1  # the cluster of a series that has no shape, such as one of zeros
_VERSION = 1


@dataclass(frozen=True)
class Placement:
    clusters: Ints  # (N,) each series' cluster number, or LEFT_OUT
    distances: Floats  # (N,) 1 − (zᵀv)²: 0 for the centroid's own shape, 1 for nothing in common


@dataclass(frozen=True)
class Segmentation:
    measure: Measure
    numbers: Ints  # (k,) rising, with gaps where a cluster was retired
    centroids: Floats  # (k, D)
    next_number: int  # above every number used so far, so that a retired one never returns

    def place(self, series: Rows) -> Placement:
        """Put each series (N, D) with its nearest centroid."""
        check_series(series, self.measure.steps)
        has_shape = np.empty(len(series), bool)

        def blocks() -> kpsc.Blocks:
            for rows, shapes in self.measure.shapes(series):
                has_shape[rows] = shapes.any(axis=1)
                yield rows, shapes

        nearest = kpsc.assign(blocks(), len(series), self.measure.directions(self.centroids))
        clusters = np.where(has_shape, self.numbers[nearest.labels], LEFT_OUT)
        return Placement(clusters, _distance(nearest.cosines))

    def continued_size(self, k: int | None) -> int:
        """The k of a clustering that starts from this one."""
        if k and k < len(self.numbers):
            raise DataError(
                f"`init` has {len(self.numbers)} clusters, which cannot keep their numbers with "
                f"k = {k}. Raise `k`, or leave out `k` or `init`."
            )
        return k or len(self.numbers)

    def stretched(self, measure: Measure) -> Self:
        """The same centroids laid over another grid, as when a quarter is a day longer."""
        edges = np.linspace(0, self.measure.steps, measure.steps + 1)
        totals = np.pad(self.centroids.cumsum(axis=1), ((0, 0), (1, 0)))
        centroids = np.diff([np.interp(edges, np.arange(len(row)), row) for row in totals])
        return type(self)(measure, self.numbers, centroids, self.next_number)

    def drifts_from(self, earlier: Self) -> dict[int, float]:
        """How far each centroid lies from the one of the same number, on the same grid."""
        numbers, own, theirs = np.intersect1d(self.numbers, earlier.numbers, return_indices=True)
        now = self.measure.directions(self.centroids[own])
        before = self.measure.directions(earlier.centroids[theirs])
        distances = _distance((now * before).sum(axis=1))
        return dict(zip(numbers.tolist(), distances.tolist(), strict=True))

    def to_plain(self) -> PlainData:
        return {"version": _VERSION, **asdict(self)}

    @classmethod
    def from_plain(cls, data: PlainData) -> Self:
        if data["version"] != _VERSION:
            raise DataError("This clustering was stored by another version. Run it again.")
        measure = Measure(**data["measure"])
        return cls(measure, data["numbers"], data["centroids"], data["next_number"])


def check_series(series: Rows, steps: int) -> None:
    if series.shape[1] != steps:
        raise DataError(
            f"The grid has {steps:,} steps and the series {series.shape[1]:,}. "
            "Give one value for each step."
        )
    if series.size and not np.isfinite([series.min(), series.max()]).all():
        raise DataError("A series holds NaN or infinity. Give finite values.")


def _distance(cosines: Floats) -> Floats:
    return np.maximum(1 - cosines**2, 0)
