"""Runs of zeros that are a failure to record, not a lack of activity."""

import numpy as np

from core.arrays import Bools, Floats

_LEAST_NEIGHBOUR = 5  # beside smaller counts, zeros are ordinary
_LEAST_LOST = 20  # events that the run would have held at its neighbours' rate
_RARE = 0.03  # runs per point; any more and closing is the series' habit
_LONGEST_OPEN = 6  # a longer run at the very end is taken as the new level
_LEAST_AFTER_LAUNCH = 14


def find_outages(y: Floats, special: Bools) -> Bools:
    """The zeros of sudden, rare runs, those before a launch included, unless they are `special`."""
    outage, zero = np.zeros(len(y), bool), y == 0
    if not zero.any() or y.min() < 0:
        return outage
    starts, ends = np.flatnonzero(np.diff(zero, prepend=False, append=False)).reshape(-1, 2).T
    padded = np.concatenate([[np.inf], y, [np.inf]])
    neighbour, length = np.minimum(padded[starts], padded[ends + 1]), ends - starts
    sudden = (neighbour >= _LEAST_NEIGHBOUR) & (neighbour * length >= _LEAST_LOST)
    sudden &= (ends < len(y)) | (length <= _LONGEST_OPEN)
    sudden &= (starts > 0) | (len(y) - ends >= _LEAST_AFTER_LAUNCH)
    if sudden.sum() <= max(1, _RARE * len(y)):
        for start, end in zip(starts[sudden], ends[sudden], strict=True):
            outage[start:end] = special[start:end].mean() < 0.5
    return outage
