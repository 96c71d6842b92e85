"""Telling separate groups from the pieces of one, by whether their members thin out in between.

`points` (n, r) are coordinates of shapes.
"""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Self

import numpy as np

from core.arrays import Floats, Ints

_PLACES = np.linspace(-0.2, 1.2, 29)  # on the line from one group's mean, 0, to the other's, 1
_BANDWIDTH = 0.15
_DOUBT = 3.0  # members added at every place, since a few points show gaps by chance
_GAP = 0.7  # the dip below which two groups are separate


@dataclass(frozen=True, eq=False)
class Group:
    rows: Ints
    members: Floats  # (size, r) all turned towards `axis`, since mirror images are alike
    axis: Floats  # (r,)

    @classmethod
    def of(cls, points: Floats, rows: Ints) -> Self:
        members = points[rows]
        axis = axis_of(members)
        return cls(rows, members * np.copysign(1, members @ axis)[:, None], axis)


def join_unseparated(points: Floats, labels: Ints) -> Ints:
    """Labels from 0, after joining clusters that have no gap between them, the nearest first."""
    groups = [Group.of(points, np.flatnonzero(labels == label)) for label in np.unique(labels)]
    affinity = cache(_affinity)
    while len(groups) > 1:
        pair = max(combinations(groups, 2), key=lambda pair: affinity(*pair))
        if not affinity(*pair):
            break
        both = Group.of(points, np.concatenate([group.rows for group in pair]))
        groups = [*(group for group in groups if group not in pair), both]
    joined = np.empty(len(points), np.int64)
    for label, group in enumerate(groups):
        joined[group.rows] = label
    return joined


def _affinity(first: Group, second: Group) -> float:
    """How alike two groups are, or zero if there is a gap between them."""
    cosine = float(first.axis @ second.axis)
    return abs(cosine) * (dip(first.members, np.copysign(1, cosine) * second.members) > _GAP)


def dip(first: Floats, second: Floats) -> float:
    """The least density along the line through two groups, over that of the lower peak beside it.

    It is 1 for the halves of one heap, and near 0 for two heaps far apart.
    """
    origin = first.mean(axis=0)
    line = second.mean(axis=0) - origin
    along = (np.vstack([first, second]) - origin) @ line / max(line @ line, np.finfo(float).tiny)
    density = _DOUBT + np.exp(-0.5 * ((along[:, None] - _PLACES) / _BANDWIDTH) ** 2).sum(axis=0)
    left, right = np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1]
    return float(np.min(density / np.minimum(left, right)))


def axis_of(members: Floats) -> Floats:
    """(r,) the direction of least distance to them all."""
    return np.linalg.eigh(members.T @ members)[1][:, -1]
