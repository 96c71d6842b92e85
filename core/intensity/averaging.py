"""The default fit: variational posteriors, averaged by their evidence over hyperparameters.

Length scale, amplitude and burstiness each take values on a ladder. A search climbs the lattice
that the ladders span and keeps every point it tries. A perfectly steady rate is always tried too.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import compiled
from core.errors import FitError
from core.intensity.grid import Cells, Grid
from core.intensity.intensity import Intensity
from core.intensity.markov import transitions
from core.intensity.variational import fit_trend

_STEADY_PRIOR = 0.05
_AMPLITUDE_PRIOR = {0.25: 0.08, 0.55: 0.14, 1.1: 0.24, 1.9: 0.3, 3.2: 0.24}
_LONGEST_SCALE, _SCALE_RATIO = 0.75, 2.5  # the longest as a share of the window
_SHORTEST_SCALE = 5.0  # in steps; burst factors account for what is quicker
_FEWEST_SCALES, _MOST_SCALES = 4, 7
_BURST_RATIO = 3.0
_NO_BURSTS_PRIOR = 0.25


class Ladder(NamedTuple):
    values: Floats
    log_prior: Floats
    start: int  # the rung at which the search starts


def fit_by_averaging(counts: Ints, grid: Grid) -> Intensity:
    """`counts` (steps,) holds at least one event."""
    scales = _length_scales(grid.span)
    cells = Cells.of(counts, grid, widest=math.ceil(1.5 * scales.values[-1]))
    bursts = _burstiness(grid.span, int(cells.counts.max()).bit_length())
    moments, trials = _search(cells, scales, _AMPLITUDES, bursts)
    if not np.isfinite(moments).all():
        raise FitError("The rate could not be fitted. Try a coarser `freq` or a shorter window.")
    rate, log_mean, log_square = moments
    events = int(cells.counts.sum())
    log_variance = log_square - log_mean**2
    return Intensity.of(events, cells.positions, rate, log_mean, log_variance, _summarise(trials))


def _summarise(trials: Floats) -> dict[str, float]:
    """Posterior means. The length scale's is geometric, and supposes that the rate varies."""
    scores, length_scale, amplitude, burstiness = trials.T
    weights = np.exp(scores - scores.max())
    weights /= weights.sum()
    varying = np.exp(scores[1:] - scores[1:].max())
    return {
        "length_scale": math.exp(varying @ np.log(length_scale[1:]) / varying.sum()),
        "amplitude": float(weights @ amplitude),
        "burstiness": float(weights @ burstiness),
        "chance_steady": float(weights[0]),
    }


_AMPLITUDES = Ladder(np.array([*_AMPLITUDE_PRIOR]), np.log([*_AMPLITUDE_PRIOR.values()]), start=3)


@lru_cache(maxsize=16)
def _length_scales(span: float) -> Ladder:
    """Falling from about the window's length to a few steps."""
    scales = _LONGEST_SCALE * span / _SCALE_RATIO ** np.arange(_MOST_SCALES)
    rungs = max(_FEWEST_SCALES, int((scales >= _SHORTEST_SCALE).sum()))
    return Ladder(scales[:rungs], np.full(rungs, -math.log(rungs)), start=2)


@lru_cache(maxsize=256)
def _burstiness(span: float, peak_bits: int) -> Ladder:
    """Falling until even the busiest step, with under 2^`peak_bits` events, shows none; then 0."""
    highest = max(span / 36, 3.0)
    rungs = math.ceil(math.log(highest * 2**peak_bits, _BURST_RATIO))
    values = np.append(highest / _BURST_RATIO ** np.arange(rungs), 0.0)
    prior = np.append(np.full(rungs, (1 - _NO_BURSTS_PRIOR) / rungs), _NO_BURSTS_PRIOR)
    return Ladder(values, np.log(prior), start=min(2, rungs))


_NEIGHBOURS = np.array([[0, 0, 0], *np.eye(3, dtype=int), *-np.eye(3, dtype=int)])


@compiled
def _search(
    cells: Cells, scales: Ladder, amplitudes: Ladder, bursts: Ladder
) -> tuple[Floats, Floats]:
    """The posterior's moments (3, cells), and the trials (trials, 4), the steady rate first.

    The moments are those of `_add_moments`. A trial is its log posterior weight and its three
    hyperparameters.
    """
    n = len(cells.counts)
    shape = len(scales.values), len(amplitudes.values), len(bursts.values)
    tried = np.zeros(shape, np.bool_)
    trials = np.zeros((tried.size + 1, 4))
    moves = [transitions(cells.times, scale) for scale in scales.values]
    moments, variance = np.zeros((3, n)), np.empty(n)

    trend = np.full(n, math.log(cells.counts.sum() / cells.widths.sum()))
    total = fit_trend(cells.counts, cells.widths, moves[0], 0.0, 0.0, trend, variance)
    total += math.log(_STEADY_PRIOR / (1.0 - _STEADY_PRIOR))
    trials[0, 0], count = total, 1
    _add_moments(moments, 1.0, cells, 0.0, trend, variance)

    best, best_score, best_trend = (scales.start, amplitudes.start, bursts.start), -math.inf, trend
    while True:
        centre, guess = best, best_trend
        for move in _NEIGHBOURS:
            i, j, k = centre[0] + move[0], centre[1] + move[1], centre[2] + move[2]
            if min(i, j, k) < 0 or i == shape[0] or j == shape[1] or k == shape[2]:
                continue
            if tried[i, j, k]:
                continue
            tried[i, j, k] = True
            amplitude, burstiness, trend = amplitudes.values[j], bursts.values[k], guess.copy()
            score = scales.log_prior[i] + amplitudes.log_prior[j] + bursts.log_prior[k]
            score += fit_trend(
                cells.counts, cells.widths, moves[i], amplitude, burstiness, trend, variance
            )
            if not math.isfinite(score):
                continue
            trials[count, 0], trials[count, 1] = score, scales.values[i]
            trials[count, 2], trials[count, 3] = amplitude, burstiness
            count += 1
            total = np.logaddexp(total, score)
            _add_moments(moments, math.exp(score - total), cells, burstiness, trend, variance)
            if score > best_score:
                best, best_score, best_trend = (i, j, k), score, trend
            if count == 2:
                guess = trend
        if best == centre:
            return moments, trials[:count]


@compiled
def _add_moments(
    moments: Floats, share: float, cells: Cells, burstiness: float, trend: Floats, variance: Floats
) -> None:
    """Give one posterior its `share` in the running means of rate, log rate and (log rate)²."""
    if share < 1e-4:
        return
    for i in range(len(trend)):
        level = math.exp(trend[i])
        calm = 1.0 / (1.0 + burstiness * level)
        rate = level * calm * (1.0 + burstiness * cells.counts[i] / cells.widths[i])
        # The burst factor's gamma posterior, as the log-normal of the same mean and variance.
        weight = min(cells.widths[i], 1.0) + burstiness * cells.counts[i]
        log_variance = calm * calm * variance[i] + math.log1p(burstiness / weight)
        log_mean = math.log(rate) - 0.5 * log_variance
        moments[0, i] += share * (rate - moments[0, i])
        moments[1, i] += share * (log_mean - moments[1, i])
        moments[2, i] += share * (log_mean * log_mean + log_variance - moments[2, i])
