"""The default fit: variational posteriors, averaged over hyperparameters by their evidence."""

import math

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import compiled
from core.intensity import prior
from core.intensity.grid import Cells, Grid
from core.intensity.intensity import Intensity
from core.intensity.search import Trial, search

_NEGLIGIBLE = 1e-3  # of the best trial's weight
_FEWEST_CELLS = 48  # across an empty window; finer ones cost time and fit no better
_BURSTS_SHOWN = 0.6  # the posterior chance of bursts below which the mean leaves them out

Weighted = list[tuple[float, Trial]]


def fit_by_averaging(counts: Ints, grid: Grid, smooth: bool = False) -> Intensity:
    """`counts` (steps,) holds at least one event. With `smooth`, of the trend alone."""
    scales = prior.length_scales(grid)
    widest = max(math.ceil(1.5 * scales.values[-1]), grid.steps // _FEWEST_CELLS)
    cells = Cells.of(counts, grid, widest)
    trials = search(cells, scales, prior.burstiness(counts, grid))
    for_mean = for_band = _weigh(trials)
    # At any weight, bursts put a needle on each event of a steady user.
    if sum(weight for weight, trial in for_band if trial.burstiness) < _BURSTS_SHOWN:
        for_mean = _weigh([trial for trial in trials if not trial.burstiness])
    details = {"hyperparameters": _hyperparameters(for_mean)}
    if smooth:
        for_mean = for_band = [(weight, trial.without_bursts()) for weight, trial in for_band]
    rate, log_mean, log_square, burst_variance = _moments(for_band, cells)
    if for_mean is not for_band:
        rate = _moments(for_mean, cells)[0]
    # Scaling a trend to the count would spread a flood over the whole window.
    total = float(rate @ cells.widths if smooth else counts.sum())
    log_variance = log_square - log_mean**2
    return Intensity.of(total, cells.positions, rate, log_variance, burst_variance, details)


def _weigh(trials: list[Trial]) -> Weighted:
    """The trials that matter, with weights that add up to one."""
    top = max(trial.score for trial in trials)
    kept = [(w, trial) for trial in trials if (w := math.exp(trial.score - top)) > _NEGLIGIBLE]
    total = sum(w for w, _ in kept)
    return [(w / total, trial) for w, trial in kept]


def _hyperparameters(weighted: Weighted) -> dict[str, float]:
    return {
        "length_scale": math.exp(sum(w * math.log(trial.length_scale) for w, trial in weighted)),
        "amplitude": sum(w * trial.amplitude for w, trial in weighted),
        "burstiness": sum(w * trial.burstiness for w, trial in weighted),
        "chance_steady": math.fsum(w for w, trial in weighted if not trial.amplitude),
    }


def _moments(weighted: Weighted, cells: Cells) -> Floats:
    """(4, cells): the means of r, log r and (log r)², and of the burst factor's relative variance.

    r is the rate with the burst factor at its mean given the trend.
    """
    moments = np.zeros((4, len(cells.counts)))
    for weight, trial in weighted:
        posterior = trial.burstiness, trial.trend, trial.variance
        _add_moments(moments, weight, cells.counts, cells.widths, *posterior)
    return moments


@compiled
def _add_moments(
    moments: Floats,
    weight: float,
    counts: Floats,
    widths: Floats,
    burstiness: float,
    trend: Floats,
    variance: Floats,
) -> None:
    for i in range(len(trend)):
        level = math.exp(trend[i])
        calm = 1.0 / (1.0 + burstiness * level)
        rate = level * calm * (1.0 + burstiness * counts[i] / widths[i])
        log_variance = calm * calm * variance[i]
        log_mean = math.log(rate) - 0.5 * log_variance
        exposure = min(widths[i], 1.0) + burstiness * counts[i]  # of one step of a merged cell
        moments[0, i] += weight * rate
        moments[1, i] += weight * log_mean
        moments[2, i] += weight * (log_mean * log_mean + log_variance)
        moments[3, i] += weight * burstiness / exposure
