"""A linear Gaussian state-space model, factorised once and then asked for solves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.forecast import kalman


class Smoothed(NamedTuple):
    weights: Floats  # (N,) K⁻¹y
    states: Floats  # (N, d)
    squares: Floats  # (N, d) the data's side of the gradient by each state's log variance


class Information(NamedTuple):
    diagonal: Floats  # (N,) of K⁻¹
    explained: Floats  # (N,) the variance of each point that later points explain
    traces: Floats  # (N, d) the model's side of that gradient


@dataclass(frozen=True)
class System:
    """The arrays are those that `kalman` describes. K is the covariance of the observations."""

    steps: Floats
    rates: Floats
    stationary: Floats
    loadings: Floats
    volatility: Floats
    shocks: Floats
    noise: Floats
    gains: Floats
    precisions: Floats

    @classmethod
    def factorised(cls, *model: Floats) -> "System":
        """From every field before `gains`."""
        fields = (*model, *kalman.factorise(*model))
        return cls(*fields)

    def innovate(
        self, columns: Floats, rows: slice = slice(None), states: Floats | None = None
    ) -> Floats:
        """Overwrite `columns` (rows, C) with their one-step errors. `states` link the pieces."""
        if states is None:
            states = np.zeros((len(self.rates), columns.shape[1]))
        factor = self.loadings[rows], self.gains[rows], self.precisions[rows]
        kalman.innovate(self.steps[rows], self.rates, *factor, columns, states)
        return columns

    def draw(self, count: int, rng: np.random.Generator) -> Floats:
        """(N, count) series of covariance K, from one normal number a point."""
        draws = rng.standard_normal((len(self.steps), count))
        kalman.colour(self.steps, self.rates, self.loadings, self.gains, self.precisions, draws)
        return draws

    def interpolation_errors(self, columns: Floats) -> Floats:
        """Overwrite `columns` (N, C). Unobserved rows keep what the others leave unexplained."""
        factor = self.loadings, self.gains, self.precisions
        kalman.look_back(self.steps, self.rates, *factor, self.innovate(columns))
        return columns

    def smooth(self, y: Floats) -> Smoothed:
        model = self.steps, self.rates, self.stationary, self.loadings, self.volatility
        return Smoothed(*kalman.smooth(*model, self.gains, self.precisions, y))

    def information(self) -> Information:
        model = self.steps, self.rates, self.stationary, self.loadings
        explained, traces = kalman.information(*model, self.gains, self.precisions)
        return Information(self.precisions * (1 + self.precisions * explained), explained, traces)
