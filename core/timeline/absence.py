"""What a missing row means: that nothing happened, or that nobody knows."""

from typing import Literal

import numpy as np

from core.arrays import Bools, Floats

Absent = Literal["auto", "zero", "unknown"]

_NEIGHBOURS = 7  # on each side of a gap
_LOW_COUNT = 2
_LOW_LEVEL = 5  # a Poisson count with this mean is zero about once in 150 steps
_BUSY_LEVEL = 20
_BRIEF_GAP = 2


def means_zero(missing: Floats, x: Floats, y: Floats, absent: Absent) -> Bools:
    """Which of the `missing` steps are zeros, given the known values `y` at the sorted `x`.

    An export that counts rows by period omits its zeros, so it lists none. Each gap is judged by
    the counts around it, because a tag that was once rare may since have had an outage.
    """
    if absent != "auto":
        return np.full(len(missing), absent == "zero")
    if y.min() < 1 or (y != np.rint(y)).any():
        return np.zeros(len(missing), bool)
    gaps, gap_of, lengths = np.unique(
        np.searchsorted(x, missing), return_inverse=True, return_counts=True
    )
    width = min(2 * _NEIGHBOURS, len(y))
    around = y[(gaps - _NEIGHBOURS).clip(0, len(y) - width)[:, None] + np.arange(width)]
    level = np.median(around, axis=1)
    dips = (around.min(axis=1) <= _LOW_COUNT) & ((level <= _BUSY_LEVEL) | (lengths <= _BRIEF_GAP))
    return ((level <= _LOW_LEVEL) | dips)[gap_of]
