"""The kernels and means worth trying on a series. The pilot chooses among them."""

import numpy as np

from core.arrays import Floats, PlainData
from core.gp.defaults import CURVE_KERNEL, series_kernel, wave_kernel
from core.gp.design import Design
from core.gp.detrend import without_polynomial
from core.gp.options import AUTO_MEAN, MEAN_DEGREES, Options
from core.gp.scales import Scales
from core.gp.spectrum import find_seasons, find_wave

_LEFT_OVER = 0.8  # a degree must leave less than this share of what the one below it leaves
_POINTS_PER_COEFFICIENT = 2
# What a trend may leave beside the noise. A step or a random walk leaves more, and does not go on.
_NOISE_MARGIN, _LOOSE_SHARE = 1.5, 0.02


def propose(x: Floats, y: Floats, options: Options) -> list[Design]:
    seasons = find_seasons(x, y, options.seasons)
    scales = Scales.of(x, y, tuple(season.period for season in seasons))

    def designs(tree: PlainData, forecasting: bool, most_left: float = np.inf) -> list[Design]:
        means = _means(x, y, options, most_left)
        return [Design(tree, mean, float(x[0]), scales, forecasting) for mean in means]

    if seasons or options.seasons:
        return designs(options.kernel or series_kernel(scales, seasons), True)
    if options.kernel:
        return designs(options.kernel, False)
    # Nothing says that this is a time series, so it has to prove rougher than a curve.
    close = _NOISE_MARGIN * scales.roughness + _LOOSE_SHARE * scales.variance
    found = designs(CURVE_KERNEL, False, close) + designs(series_kernel(scales, []), True, close)
    if period := find_wave(x, y):
        found += designs(wave_kernel(period), False)
    return found


def _means(x: Floats, y: Floats, options: Options, most_left: float) -> list[str]:
    """Under `auto`, the constant and each polynomial that leaves a variance below `most_left`."""
    if options.mean != AUTO_MEAN:
        return [options.mean]
    means = ["constant"]
    if options.seasons or options.kernel:  # the kernel is meant to hold the trend
        return means
    left = [without_polynomial(x, y, degree).var() for degree in MEAN_DEGREES.values()]
    rounding = 1e-12 * left[0]
    return means + [
        mean
        for mean, degree in MEAN_DEGREES.items()
        if 0 < degree < len(x) // _POINTS_PER_COEFFICIENT
        and left[degree] + rounding < min(_LEFT_OVER * left[degree - 1], most_left)
    ]
