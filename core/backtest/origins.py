"""Cutting a series into what a model may see and what it is judged on."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.timeline import NumericAxis, Series

_FEWEST_TRAINING_POINTS = 3


@dataclass(frozen=True)
class Fold:
    past: Series
    held_out: slice  # of the whole series' points
    x: Floats
    y: Floats


def rolling_folds(series: Series, h: int, windows: int, step: int) -> list[Fold]:
    """Folds of h steps, oldest first and `step` apart, the last ending with the last observation.

    One with too little before it, or nothing known in it, is left out.
    """
    spacing = series.axis.spacing if isinstance(series.axis, NumericAxis) else 1.0
    folds = []
    for back in reversed(range(windows)):
        origin = series.x[-1] - spacing * (h + back * step)
        # The slack keeps rounding from moving a point across an edge.
        edges = origin + spacing * (np.array([0, h]) + 1e-6)
        start, stop = np.searchsorted(series.x, edges).tolist()
        if _FEWEST_TRAINING_POINTS <= start < stop:
            held_out = slice(start, stop)
            past = replace(series.keep(slice(start)), end=float(origin))
            folds.append(Fold(past, held_out, series.x[held_out], series.y[held_out]))
    return folds
