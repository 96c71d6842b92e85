"""The steps that rates are given on, and the coarser cells that a fit works on."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import compiled
from core.errors import DataError


@dataclass(frozen=True, eq=False)
class Grid:
    """Consecutive steps. Position 2.5 is the middle of the third, however long each of them is."""

    widths: Floats  # (steps,) how long each lasts; a typical step lasts 1

    @classmethod
    def even(cls, steps: int) -> Self:
        return cls(np.ones(steps))

    @property
    def steps(self) -> int:
        return len(self.widths)

    @cached_property
    def edges(self) -> Floats:
        """(steps + 1,) the time at which each step starts, and the last ends."""
        return np.concatenate([[0.0], np.cumsum(self.widths)])

    @cached_property
    def span(self) -> float:
        return float(self.edges[-1])

    @cached_property
    def middles(self) -> Floats:
        """(steps,) the position of each step's middle."""
        return np.arange(0.5, self.steps, dtype=np.float64)

    def time_at(self, positions: Floats) -> Floats:
        return np.interp(positions, np.arange(self.steps + 1), self.edges)

    def position_at(self, times: Floats) -> Floats:
        return np.interp(times, self.edges, np.arange(self.steps + 1))

    def count(self, positions: Floats) -> Ints:
        """(steps,) the events in each step."""
        if len(positions) and not 0 <= positions.min() <= positions.max() < self.steps:
            raise DataError("Some events lie outside the window. Leave them out, or widen it.")
        return np.bincount(positions.astype(np.int64), minlength=self.steps)


class Cells(NamedTuple):
    """Each step with events is a cell; empty steps are merged, the more the further from events."""

    positions: Floats  # (cells,) of their middles
    times: Floats  # (cells,) of their middles
    widths: Floats  # (cells,)
    counts: Floats  # (cells,)

    @classmethod
    def of(cls, counts: Ints, grid: Grid, widest: int) -> Self:
        bounds = _cell_bounds(counts, widest)
        first, after = bounds[:-1], bounds[1:]
        start, end = grid.edges[first], grid.edges[after]
        return cls((first + after) / 2, (start + end) / 2, end - start, counts[first].astype(float))


@compiled
def _cell_bounds(counts: Ints, widest: int) -> Ints:
    """Across a gap, widths run 1, 3, 9, … up to `widest` and back down to 1."""
    steps = len(counts)
    bounds = np.zeros(steps + 1, np.int64)
    cells = at = gap_start = gap_end = 0
    while at < steps:
        if counts[at] > 0:
            at += 1
        else:
            if at >= gap_end:
                gap_start = gap_end = at
                while gap_end < steps and counts[gap_end] == 0:
                    gap_end += 1
            at += min(widest, 2 * (at - gap_start) + 1, (2 * (gap_end - at) + 1) // 3)
        cells += 1
        bounds[cells] = at
    return bounds[: cells + 1]
