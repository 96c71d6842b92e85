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
_BURSTS_SHOWN = 0.6  # the posterior chance of bursts below which they are left out


def fit_by_averaging(counts: Ints, grid: Grid) -> Intensity:
    """`counts` (steps,) holds at least one event."""
    scales = prior.length_scales(grid)
    cells = Cells.of(counts, grid, widest=math.ceil(1.5 * scales.values[-1]))
    weighted = _weigh(search(cells, scales, prior.burstiness(counts, grid)))
    moments = np.zeros((3, len(cells.counts)))
    for weight, trial in weighted:
        posterior = trial.burstiness, trial.trend, trial.variance
        _add_moments(moments, weight, cells.counts, cells.widths, *posterior)
    rate, log_mean, log_square = moments
    log_variance = log_square - log_mean**2
    hyperparameters = {
        "length_scale": math.exp(sum(w * math.log(trial.length_scale) for w, trial in weighted)),
        "amplitude": sum(w * trial.amplitude for w, trial in weighted),
        "burstiness": sum(w * trial.burstiness for w, trial in weighted),
        "chance_steady": math.fsum(w for w, trial in weighted if not trial.amplitude),
    }
    details = {"hyperparameters": hyperparameters}
    return Intensity.of(int(counts.sum()), cells.positions, rate, log_variance, details)


def _weigh(trials: list[Trial]) -> list[tuple[float, Trial]]:
    """The trials that matter, with weights that add up to one.

    Bursts are left out unless they are probable. Averaged in at any weight, they would put a
    needle on each event of a steady user.
    """
    top = max(trial.score for trial in trials)
    kept = [(w, trial) for trial in trials if (w := math.exp(trial.score - top)) > _NEGLIGIBLE]
    if sum(w for w, trial in kept if trial.burstiness) < _BURSTS_SHOWN * sum(w for w, _ in kept):
        kept = [(w, trial) for w, trial in kept if not trial.burstiness]
    total = sum(w for w, _ in kept)
    return [(w / total, trial) for w, trial in kept]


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
    """Add one posterior's means of rate, log rate and (log rate)² to `moments` (3, cells)."""
    for i in range(len(trend)):
        level = math.exp(trend[i])
        calm = 1.0 / (1.0 + burstiness * level)
        rate = level * calm * (1.0 + burstiness * counts[i] / widths[i])
        # The burst factor's gamma posterior, as the log-normal of the same mean and variance.
        exposure = min(widths[i], 1.0) + burstiness * counts[i]
        log_variance = calm * calm * variance[i] + math.log1p(burstiness / exposure)
        log_mean = math.log(rate) - 0.5 * log_variance
        moments[0, i] += weight * rate
        moments[1, i] += weight * log_mean
        moments[2, i] += weight * (log_mean * log_mean + log_variance)
