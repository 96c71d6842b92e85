"""The thesis's models, on a series that the shared layer has cleaned and freed of its effects."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core import gp
from core.arrays import Bools, Floats, Ints, PlainData
from core.forecast.handover import Handover
from core.forecast.posterior import Posterior, Query
from core.forecast.predictive import Latent
from core.forecast.settings import Settings
from core.forecast.shape import NORMAL, Shape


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
        kept, doubt = self.handover.kept_at(query)
        return self._latent(self.fit.predict(query.x), kept, doubt, query.emission.dispersion)

    def leave_one_out(self) -> Latent:
        dispersion = self.handover.layer.linear.emission.dispersion
        return self._latent(self.fit.leave_one_out(), self.handover.kept, 0, dispersion)

    @property
    def outliers(self) -> Bools:
        return self.handover.outliers

    def components(self, query: Query) -> list[gp.Component]:
        transform, own = self.handover.layer.problem.transform, self.fit.components(query.x)
        means = [transform.from_user(own[0].mean), *(c.mean / transform.stretch for c in own[1:])]
        return [
            gp.Component(part.name, mean, part.variance / transform.stretch**2)
            for part, mean in zip(own, means, strict=True)
        ] + self.handover.components(query)

    def scores(self, query: Query, count: int, rng: np.random.Generator) -> Floats:
        mean, variance = self.fit.predict(query.x)
        return (self.fit.sample(query.x, count, rng) - mean) / np.sqrt(variance)

    def prior_paths(self, query: Query, count: int, rng: np.random.Generator) -> Floats:
        paths = self.fit.sample(query.x, count, rng, prior=True)
        kept, _ = self.handover.kept_at(query)
        return self.handover.layer.problem.transform.from_user(paths) + kept

    def next_observations(self, query: Query, count: int) -> tuple[Ints, Floats]:
        return self.fit.next_observations(query.x, count)

    def describe(self) -> PlainData:
        return self.fit.describe()

    def state(self) -> PlainData:
        return self.fit.state()

    def _latent(
        self, own: tuple[Floats, Floats], kept: Floats, doubt: Floats | float, dispersion: Floats
    ) -> Latent:
        transform = self.handover.layer.problem.transform
        variance = own[1] / transform.stretch**2 * self._own_share
        return Latent(transform.from_user(own[0]) + kept, variance + doubt, dispersion)

    @cached_property
    def _own_share(self) -> float:
        """Of the model's variance. The rest is counting, which the predictive adds back by rate."""
        track = self.handover.layer.linear.track
        return float(np.median(1 - track.counting * track.precisions))
