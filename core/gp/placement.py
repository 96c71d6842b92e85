"""How many pseudo-inputs a model gets, and where they start."""

import numpy as np

from core.arrays import Floats
from core.gp.design import JITTER, Design
from core.gp.greedy import pick_most_uncertain
from core.gp.kernels import Pairs
from core.gp.scales import Scales

MAX_DEFAULT_COUNT = 100
_MIN_SERIES_COUNT = 30  # the thesis's
_MIN_CURVE_COUNT = 8
_AGE_EXPONENT = 0.7
_NEGLIGIBLE = 0.3  # unexplained variance, as a share of the noise's
_MAX_SITES = 1_000  # the places considered, over the whole span and again among the latest


def series_count(scales: Scales) -> int:
    """Enough for the recent past and for the shape of the longest season."""
    wanted = max(1.5 * scales.count**0.5, 0.6 * max(scales.periods, default=0) / scales.spacing)
    return int(np.clip(wanted, _MIN_SERIES_COUNT, MAX_DEFAULT_COUNT))


def place_recent(design: Design, values: Floats, x: Floats, count: int) -> Floats:
    """Pseudo-inputs that thin out with age, and so carry what a forecast needs."""
    sites = _sites(x)
    age = (sites[-1] - sites) / design.scales.spacing
    picks, _ = _pick(design, values, sites, (age + count / 5) ** -_AGE_EXPONENT, count)
    return np.sort(picks)


def place_evenly(design: Design, values: Floats, x: Floats, count: int | None) -> Floats:
    """Pseudo-inputs over all the data: by default, the fewest that leave little unexplained."""
    sites = _sites(x)
    most = count or int(np.clip(3 * len(x) ** 0.5, _MIN_CURVE_COUNT, MAX_DEFAULT_COUNT))
    # A slight preference for the middle settles ties, which rounding errors would otherwise do.
    importance = 1 - 1e-6 * np.abs(np.linspace(-1, 0.9, len(sites)))
    picks, variances = _pick(design, values, sites, importance, most)
    noise_variance = values[design.kernel.size]
    needed = max(np.count_nonzero(variances > _NEGLIGIBLE * noise_variance), _MIN_CURVE_COUNT)
    return np.sort(picks[: count or needed])


def _sites(x: Floats) -> Floats:
    distinct = np.unique(x)
    return np.union1d(distinct[:: 1 + len(distinct) // _MAX_SITES], distinct[-_MAX_SITES:])


def _pick(
    design: Design, values: Floats, sites: Floats, importance: Floats, count: int
) -> tuple[Floats, Floats]:
    kernel, own = design.kernel, values[: design.kernel.size]
    picks, variances = pick_most_uncertain(
        kernel.covariance(own, Pairs.diagonal(sites)),
        lambda i: kernel.covariance(own, Pairs.grid(sites[i : i + 1], sites)),
        JITTER * design.scales.variance,
        importance,
        count,
    )
    return sites[picks], variances
