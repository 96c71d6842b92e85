"""Each user's rate of events over a window, as a Poisson process with a Gaussian-process prior."""

from core.arrays import Floats
from core.intensity.averaging import fit_by_averaging
from core.intensity.grid import Grid
from core.intensity.intensity import Intensity

__all__ = ["Grid", "Intensity", "fit"]


def fit(positions: Floats, grid: Grid) -> Intensity:
    """`positions` (events,) are in steps from the window's start, in any order."""
    if not len(positions):
        return Intensity.silent()
    return fit_by_averaging(grid.count(positions), grid)
