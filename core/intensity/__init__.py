"""Each user's rate of events over a window, as a Poisson process with a Gaussian-process prior."""

from typing import Literal

from core.arrays import Floats
from core.intensity.averaging import fit_by_averaging
from core.intensity.grid import Grid
from core.intensity.intensity import Intensity
from core.intensity.mcmc import fit_by_sampling
from core.intensity.outlook import Outlook
from core.intensity.sittings import Sittings

__all__ = ["Grid", "Intensity", "Method", "Outlook", "Sittings", "fit"]

Method = Literal["auto", "mcmc"]


def fit(
    positions: Floats, grid: Grid, method: Method = "auto", seed: int = 0, *, smooth: bool = False
) -> Intensity:
    """`positions` (events,) are in steps from the window's start, in any order.

    `smooth` gives the trend beneath the bursts. The sampler's model has no bursts to leave out.
    """
    if not len(positions):
        return Intensity.silent()
    if method == "mcmc":
        return fit_by_sampling(positions, grid, seed)
    return fit_by_averaging(grid.count(positions), grid, smooth)
