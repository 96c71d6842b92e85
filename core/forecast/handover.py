"""What the shared layer gives one of the thesis's models, and what it keeps to add back."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.forecast.blocks import TREND
from core.forecast.posterior import Posterior, Query
from core.forecast.process import Term
from core.gp import Component

_TRUSTED = 2.0  # times the usual noise: noisier points are drawn towards the smoothed series
_TRUSTED_COUNTS = 0.5  # of counting noise: rare events scatter too widely on the log scale
_GROSS = 8.0  # times the range of the middle 80% of the values


@dataclass(frozen=True)
class Handover:
    layer: Posterior
    columns: Bools  # the effects that stay with the layer
    shifts: Floats  # (N,) the sum of the level's sudden shifts so far: no stationary kernel has any
    kept: Floats  # (N,) those effects and shifts together
    target: Floats  # (N,) the rest, in the user's units of the transformed scale
    outliers: Bools

    @classmethod
    def of(cls, layer: Posterior) -> "Handover":
        problem, (_, track, system) = layer.problem, layer.linear
        seasons = {block.part for block in problem.design.blocks if block.main_season}
        # The model's periodic term takes a series' one season; it cannot take two at once.
        columns = ~layer.columns_of(TREND, *(seasons if len(seasons) == 1 else ()))
        y, outliers, shifts = track.working, track.outliers, np.zeros(len(track.working))
        if problem.effects.axis.dated:
            jumps = np.diff(track.states[:, Term.LEVEL]) * (track.shocks[1:, Term.LEVEL] > 0)
            shifts[1:] = np.cumsum(jumps)
            usual, uncounted = np.median([system.noise, system.noise - track.counting], axis=1)
            trusted = min(_TRUSTED * usual, _TRUSTED_COUNTS + uncounted)
            trust = np.minimum(1, np.sqrt(trusted / system.noise))
        else:
            # Changing noise is these models' own subject, so only gross errors are taken from them.
            low, middle, high = np.quantile(y, [0.1, 0.5, 0.9])
            outliers = outliers & (np.abs(y - middle) > _GROSS * (high - low))
            trust = 1.0 - outliers
        cleaned = y - (1 - trust) * (y - layer.smoothed())
        kept = shifts + problem.design @ (layer.regression.coefficients * columns)
        target = problem.transform.to_user(cleaned - kept)
        return cls(layer, columns, shifts, kept, target, outliers)

    def kept_at(self, query: Query) -> tuple[Floats, Floats]:
        """The mean and variance of what is to be added back."""
        mean, variance = self.layer.effects(query, self.columns)
        return mean + self._shifts_at(query.x), variance

    def components(self, query: Query) -> list[Component]:
        layer, components = self.layer, []
        for name in dict.fromkeys(block.part for block in layer.problem.design.blocks):
            if (columns := layer.columns_of(name) & self.columns).any():
                components.append(Component(name, *layer.effects(query, columns)))
        if self.shifts.any():
            shifts = self._shifts_at(query.x)
            components.append(Component("level_shifts", shifts, np.zeros_like(shifts)))
        return components

    def _shifts_at(self, x: Floats) -> Floats:
        before = np.searchsorted(self.layer.problem.at.x, x, side="right") - 1
        return self.shifts[np.maximum(before, 0)]
