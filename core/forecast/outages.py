"""Runs of zeros that are a failure to record, not a lack of activity."""

import numpy as np

from core.arrays import Bools, Floats
from core.forecast.zeros import BUSY, as_counts, zero_runs

_LEAST_LOST = 20  # events that the run would have held at its neighbours' rate
_RARE = 0.03  # runs per point; any more and closing is the series' habit
_LONGEST_OPEN = 6  # a longer run at the very end is taken as the new level
_SURE_LAUNCH = 7  # values after the first zeros; after fewer zeros, as many values do


def find_outages(y: Floats, special: Bools) -> Bools:
    """The zeros of sudden, rare runs, those before a launch included, unless they are `special`."""
    outage = np.zeros(len(y), bool)
    if y.min() != 0:
        return outage
    starts, ends = zero_runs(y)
    padded = np.concatenate([[np.inf], as_counts(y), [np.inf]])
    neighbour, length = np.minimum(padded[starts], padded[ends + 1]), ends - starts
    sudden = (neighbour >= BUSY) & (neighbour * length >= _LEAST_LOST)
    sudden &= (ends < len(y)) | (length <= _LONGEST_OPEN)
    sudden &= (starts > 0) | (len(y) - ends >= np.minimum(length, _SURE_LAUNCH))
    if sudden.sum() <= max(1, _RARE * len(y)):
        for start, end in zip(starts[sudden], ends[sudden], strict=True):
            outage[start:end] = special[start:end].mean() < 0.5
    return outage
