"""What each cluster is like, in steps of the grid."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from core.arrays import Floats, Ints
from core.cluster.measure import Rows, scaled_to_peak
from core.cluster.segmentation import LEFT_OUT, Placement, Segmentation

BULK = 0.8  # the share of a member's activity by which its active time is measured
_TYPICAL = 5
_SURVEYED = 500  # members, at most, over whom the median active time is taken


@dataclass(frozen=True)
class Profile:
    number: int
    centroid: Floats  # (D,)
    members: Ints  # rows of the series, nearest to the centroid first
    share: float  # of the series that were placed
    peak: int  # the step at which the centroid is farthest from zero
    spells: list[tuple[int, int]]  # first and last step of each run at half the peak or more
    # These two need members, which a cluster may lack among newly placed series.
    mean_distance: float | None
    active_steps: int | None  # the fewest steps that hold BULK of the median member's activity

    @property
    def typical(self) -> Ints:
        return self.members[:_TYPICAL]

    @property
    def steady(self) -> bool:
        return self.spells == [(0, len(self.centroid) - 1)]


def profiles(segmentation: Segmentation, placement: Placement, series: Rows) -> list[Profile]:
    nearest_first = np.argsort(placement.distances, kind="stable")
    clusters = placement.clusters[nearest_first]
    placed = max(int(np.count_nonzero(clusters != LEFT_OUT)), 1)
    found = []
    for number, centroid in zip(segmentation.numbers, segmentation.centroids, strict=True):
        members = nearest_first[clusters == number]
        profile = Profile(
            number=int(number),
            centroid=centroid,
            members=members,
            share=len(members) / placed,
            peak=int(np.abs(centroid).argmax()),
            spells=_spells(centroid),
            mean_distance=float(placement.distances[members].mean()) if len(members) else None,
            active_steps=_active_steps(series, members) if len(members) else None,
        )
        found.append(profile)
    return found


def _spells(centroid: Floats) -> list[tuple[int, int]]:
    busy = np.abs(centroid) >= np.abs(centroid).max() / 2
    edges = np.flatnonzero(np.diff(busy, prepend=False, append=False))
    return [(int(first), int(after) - 1) for first, after in edges.reshape(-1, 2)]


def _active_steps(series: Rows, members: Ints) -> int:
    """Taken from the members, since the kernel and their shifts widen the centroid."""
    surveyed = scaled_to_peak(series[members[:: ceil(len(members) / _SURVEYED)]])
    totals = np.sort(np.abs(surveyed), axis=1)[:, ::-1].cumsum(axis=1)
    return round(np.median(1 + np.count_nonzero(totals < BULK * totals[:, -1:], axis=1)))
