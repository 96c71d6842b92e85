"""What outages and closures both ask about the zeros of a series that is never negative."""

import numpy as np

from core.arrays import Floats, Ints

BUSY = 5  # beside smaller counts, zeros are ordinary
_TYPICAL = 100


def as_counts(y: Floats) -> Floats:
    """Fractional values are scaled to a typical count, so that their unit does not matter."""
    return y if (y == np.rint(y)).all() else y * (_TYPICAL / np.median(y[y > 0]))


def zero_runs(y: Floats) -> tuple[Ints, Ints]:
    """Where each run of zeros starts, and the index after its last."""
    edges = np.flatnonzero(np.diff(y == 0, prepend=False, append=False))
    return edges[::2], edges[1::2]
