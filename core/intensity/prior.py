"""The values that the default fit tries for each hyperparameter, and how likely each is a priori.

Times are shares of the window, so that the prior suits any window and grid.
"""

import math
from typing import NamedTuple

from core.arrays import Ints
from core.intensity.grid import Grid

STEADY_ODDS = 0.1  # of a constant rate without bursts, against all else

_LONGEST_SCALE, _SCALE_RATIO = 0.55, 2.5
_SHORTEST_SCALE = 5.0  # in steps; burst factors account for what is quicker
_FEWEST_SCALES, _MOST_SCALES = 4, 7
_BURST_RATIO = 3.0
_NO_BURSTS = 0.25


class Ladder(NamedTuple):
    values: list[float]
    chances: list[float]
    start: int  # the rung at which the search starts


AMPLITUDES = Ladder([0.25, 0.55, 1.1, 2.0, 3.8], [0.05, 0.1, 0.2, 0.35, 0.3], start=3)


def length_scales(grid: Grid) -> Ladder:
    """Falling from about the window's length to a few steps."""
    scales = [_LONGEST_SCALE * grid.span / _SCALE_RATIO**rung for rung in range(_MOST_SCALES)]
    rungs = max(_FEWEST_SCALES, sum(scale >= _SHORTEST_SCALE for scale in scales))
    return Ladder(scales[:rungs], [1 / rungs] * rungs, start=2)


def burstiness(counts: Ints, grid: Grid) -> Ladder:
    """Zero; then falling from the highest until even the busiest step would show none."""
    highest = max(grid.span / 36, 3.0)
    rungs = int(math.log(highest * counts.max(), _BURST_RATIO)) + 1
    values = [highest / _BURST_RATIO**rung for rung in range(rungs)]
    # Pairs of events within a step are 1 + d times as common as pairs across neighbouring steps.
    guess = float((counts @ (counts - 1) + 1) / (counts[1:] @ counts[:-1] + 1)) - 1
    start = round(math.log(highest / min(max(guess, values[-1]), highest), _BURST_RATIO))
    return Ladder([0.0, *values], [_NO_BURSTS, *[(1 - _NO_BURSTS) / rungs] * rungs], 1 + start)
