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
    mean_distance: float
    peak: int  # the step at which the centroid is farthest from zero
    spells: list[tuple[int, int]]  # first and last step of each run at half the peak or more
    active_steps: int  # the fewest steps that hold BULK of the median member's activity

    @property
    def typical(self) -> Ints:
        return self.members[:_TYPICAL]

    @property
    def steady(self) -> bool:
        return self.spells == [(0, len(self.centroid) - 1)]


def profiles(segmentation: Segmentation, placement: Placement, series: Rows) -> list[Profile]:
    """One profile for each cluster that has members."""
    nearest_first = np.argsort(placement.distances, kind="stable")
    clusters = placement.clusters[nearest_first]
    placed = np.count_nonzero(clusters != LEFT_OUT)
    found = []
    for number, centroid in zip(segmentation.numbers, segmentation.centroids, strict=True):
        members = nearest_first[clusters == number]
        if len(members):
            # The centroid is widened by the kernel and by its members' shifts; they are not.
            surveyed = series[members[:: ceil(len(members) / _SURVEYED)]]
            profile = Profile(
                number=int(number),
                centroid=centroid,
                members=members,
                share=len(members) / placed,
                mean_distance=float(placement.distances[members].mean()),
                peak=int(np.abs(centroid).argmax()),
                spells=_spells(centroid),
                active_steps=round(np.median(_active_steps(surveyed))),
            )
            found.append(profile)
    return found


def _spells(centroid: Floats) -> list[tuple[int, int]]:
    busy = np.abs(centroid) >= np.abs(centroid).max() / 2
    edges = np.flatnonzero(np.diff(busy, prepend=False, append=False))
    return [(int(first), int(after) - 1) for first, after in edges.reshape(-1, 2)]


def _active_steps(series: Rows) -> Ints:
    totals = np.sort(np.abs(scaled_to_peak(series)), axis=1)[:, ::-1].cumsum(axis=1)
    return 1 + np.count_nonzero(totals < BULK * totals[:, -1:], axis=1)
