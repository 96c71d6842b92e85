"""The thesis's models, on a series that the shared layer has cleaned and freed of its effects."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core import gp
from core.arrays import Bools, Floats, Ints, PlainData
from core.forecast.blocks import TREND
from core.forecast.posterior import Posterior, Query
from core.forecast.predictive import Latent
from core.forecast.process import Term
from core.forecast.settings import Settings
from core.forecast.shape import NORMAL, Shape

_TRUSTED = 2.0  # times the usual noise: noisier points are drawn towards the smoothed series
_TRUSTED_COUNTS = 0.5  # of counting noise: rare events scatter too widely on the log scale
_GROSS = 8.0  # times the range of the middle 80% of the values


@dataclass(frozen=True)
class Handover:
    """What the layer gives a model, and what it keeps to add back."""

    layer: Posterior
    columns: Bools  # the effects that stay with the layer
    target: Floats  # (N,) in the user's units of the transformed scale
    outliers: Bools
    shifts: Floats  # (N,) the sum of the level's sudden shifts so far: no stationary kernel has any

    @classmethod
    def of(cls, layer: Posterior) -> "Handover":
        problem, track, noise = layer.problem, layer.linear.track, layer.linear.system.noise
        blocks = problem.design.blocks
        seasons = {block.part for block in blocks if block.main_season}
        # The model's periodic term takes a series' one season; it cannot take two at once.
        given = {TREND, *seasons} if len(seasons) == 1 else {TREND}
        columns, outliers, y = ~layer.columns_of(*given), track.outliers, track.working
        shifts = np.zeros(len(y))
        if problem.effects.axis.dated:
            jumps = np.diff(track.states[:, Term.LEVEL]) * (track.shocks[1:, Term.LEVEL] > 0)
            shifts[1:] = np.cumsum(jumps)
            trusted = min(
                _TRUSTED * np.median(noise), _TRUSTED_COUNTS + np.median(noise - track.counting)
            )
            trust = np.minimum(1, np.sqrt(trusted / noise))
        else:
            # Changing noise is these models' own subject, so only gross errors are taken from them.
            low, middle, high = np.quantile(y, [0.1, 0.5, 0.9])
            outliers &= np.abs(y - middle) > _GROSS * (high - low)
            trust = 1.0 - outliers
        cleaned = y - (1 - trust) * (y - layer.smoothed())
        target = cleaned - shifts - problem.design @ (layer.regression.coefficients * columns)
        return cls(layer, columns, problem.transform.to_user(target), outliers, shifts)

    def shifts_at(self, x: Floats) -> Floats:
        before = np.searchsorted(self.layer.problem.at.x, x, side="right") - 1
        return self.shifts[np.maximum(before, 0)]


@dataclass(frozen=True)
class Thesis:
    handover: Handover
    fit: gp.Fit

    @classmethod
    def learn(cls, layer: Posterior, settings: Settings, start: PlainData | None) -> "Thesis":
        handover, problem = Handover.of(layer), layer.problem
        seasons = settings.gp.seasons or problem.effects.axis.seasons[:2]
        options = replace(settings.gp, seasons=seasons, start=start)
        return cls(handover, gp.fit(problem.at.x, handover.target, settings.model, options))

    @classmethod
    def restore(cls, layer: Posterior, state: PlainData) -> "Thesis":
        handover = Handover.of(layer)
        return cls(handover, gp.restore(layer.problem.at.x, handover.target, state))

    @property
    def name(self) -> str:
        return self.fit.model

    @property
    def shape(self) -> Shape:
        layer = self.handover.layer
        return layer.shape if layer.problem.effects.axis.dated else NORMAL

    def predict(self, query: Query) -> Latent:
        effects, doubt = self.handover.layer.effects(query, self.handover.columns)
        effects += self.handover.shifts_at(query.x)
        return self._latent(self.fit.predict(query.x), effects, doubt, query.emission.dispersion)

    def leave_one_out(self) -> Latent:
        layer = self.handover.layer
        effects = layer.problem.design @ (layer.regression.coefficients * self.handover.columns)
        effects += self.handover.shifts
        return self._latent(self.fit.leave_one_out(), effects, 0, layer.linear.emission.dispersion)

    @property
    def outliers(self) -> Bools:
        return self.handover.outliers

    def components(self, query: Query) -> list[gp.Component]:
        layer = self.handover.layer
        transform, own = layer.problem.transform, self.fit.components(query.x)
        origins = [transform.to_user(np.zeros(1))] + [0] * (len(own) - 1)
        components = [
            gp.Component(name, (mean - origin) / transform.stretch, variance / transform.stretch**2)
            for (name, mean, variance), origin in zip(own, origins, strict=True)
        ]
        for name in dict.fromkeys(block.part for block in layer.problem.design.blocks):
            if (columns := layer.columns_of(name) & self.handover.columns).any():
                components.append(gp.Component(name, *self.handover.layer.effects(query, columns)))
        if self.handover.shifts.any():
            shifts = self.handover.shifts_at(query.x)
            components.append(gp.Component("level_shifts", shifts, np.zeros_like(shifts)))
        return components

    def scores(self, query: Query, count: int, rng: np.random.Generator) -> Floats:
        mean, variance = self.fit.predict(query.x)
        return (self.fit.sample(query.x, count, rng) - mean) / np.sqrt(variance)

    def prior_paths(self, query: Query, count: int, rng: np.random.Generator) -> Floats:
        paths = self.fit.sample(query.x, count, rng, prior=True)
        effects = self.handover.layer.effects(query, self.handover.columns)[
            0
        ] + self.handover.shifts_at(query.x)
        return self.handover.layer.problem.transform.from_user(paths) + effects

    def next_observations(self, query: Query, count: int) -> tuple[Ints, Floats]:
        return self.fit.next_observations(query.x, count)

    def describe(self) -> PlainData:
        return self.fit.describe()

    def state(self) -> PlainData:
        return self.fit.state()

    def _latent(
        self, own: tuple[Floats, Floats], effects: Floats, doubt: Floats | float, dispersion: Floats
    ) -> Latent:
        transform = self.handover.layer.problem.transform
        variance = own[1] / transform.stretch**2 * self._own_share
        return Latent(transform.from_user(own[0]) + effects, variance + doubt, dispersion)

    @cached_property
    def _own_share(self) -> float:
        """Of the model's variance. The rest is counting, which the predictive adds back by rate."""
        track = self.handover.layer.linear.track
        return float(np.median(1 - track.counting * track.precisions))
