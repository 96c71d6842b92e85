"""A climb through the lattice of hyperparameters that keeps every posterior it meets."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Floats
from core.intensity.grid import Cells
from core.intensity.markov import transitions
from core.intensity.prior import AMPLITUDES, STEADY_ODDS, Ladder
from core.intensity.variational import fit_trend

Rungs = tuple[int, int, int]  # of the length scale, the amplitude and the burstiness


class Trial(NamedTuple):
    score: float  # the log of prior times evidence
    length_scale: float
    amplitude: float
    burstiness: float
    trend: Floats  # (cells,) u of `fit_trend`
    variance: Floats  # (cells,)

    def without_bursts(self) -> Self:
        """The posterior of exp f alone, whose u is m + v/2."""
        share = 1 - 1 / (1 + self.burstiness * np.exp(self.trend))  # s of `fit_trend`
        return self._replace(burstiness=0.0, trend=self.trend + share * self.variance)


def search(cells: Cells, scales: Ladder, bursts: Ladder) -> list[Trial]:
    """The steady rate, and then each point tried on the way to one that beats its neighbours."""
    moves = [transitions(cells.times, scale) for scale in scales.values]

    def attempt(scale: int, amplitude: float, burst: float, chance: float, guess: Floats) -> Trial:
        trend, variance = guess.copy(), np.empty(len(guess))
        bound = fit_trend(
            cells.counts, cells.widths, moves[scale], amplitude, burst, trend, variance
        )
        score = bound + math.log(chance) if math.isfinite(bound) else -math.inf
        return Trial(score, scales.values[scale], amplitude, burst, trend, variance)

    def attempt_at(rungs: Rungs, guess: Floats) -> Trial:
        i, j, k = rungs
        chance = scales.chances[i] * AMPLITUDES.chances[j] * bursts.chances[k]
        return attempt(i, AMPLITUDES.values[j], bursts.values[k], chance, guess)

    average = np.full(len(cells.counts), math.log(cells.counts.sum() / cells.widths.sum()))
    steady = attempt(0, 0.0, 0.0, STEADY_ODDS, average)
    centre = scales.start, AMPLITUDES.start, bursts.start
    trials = {centre: attempt_at(centre, average)}
    while True:
        for rungs in _neighbours(centre, scales, bursts):
            if rungs not in trials:
                trials[rungs] = attempt_at(rungs, trials[centre].trend)
        best = max(trials, key=lambda rungs: trials[rungs].score)
        if best == centre:
            return [steady, *trials.values()]
        centre = best


def _neighbours(centre: Rungs, scales: Ladder, bursts: Ladder) -> Iterator[Rungs]:
    """One rung up or down each ladder. Zero burstiness is next to every other value of it."""
    i, j, k = centre
    yield i, j, 0 if k else bursts.start
    for move in (-1, 1):
        if 0 <= i + move < len(scales.values):
            yield i + move, j, k
        if 0 <= j + move < len(AMPLITUDES.values):
            yield i, j + move, k
        if k and 0 < k + move < len(bursts.values):
            yield i, j, k + move
