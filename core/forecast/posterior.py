"""The state-space model given a series: means and variances on the latent scale, at any times."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats
from core.forecast.calibration import calibrate
from core.forecast.design import Design
from core.forecast.effects import Regressors
from core.forecast.estimate import Estimate, Linearised, emit, linearise
from core.forecast.interleaving import Interleaved
from core.forecast.moments import Moments
from core.forecast.predictive import Latent
from core.forecast.problem import Problem
from core.forecast.regression import Regression, regress
from core.forecast.shape import Shape
from core.forecast.tracking import PERSISTENCE, Emission

_COLUMNS = 32  # solved at once, so that memory stays small on long series


class Query(NamedTuple):
    """Q times, with what the model needs to know of them."""

    x: Floats
    design: Design
    emission: Emission
    volatility: Floats

    @property
    def noise(self) -> Floats:
        return self.volatility * self.emission.white


@dataclass(frozen=True)
class Posterior:
    problem: Problem
    estimate: Estimate
    linear: Linearised
    regression: Regression

    @classmethod
    def given(cls, problem: Problem, estimate: Estimate) -> "Posterior":
        linear = linearise(problem, estimate)
        fitted = linear.system, problem.design, linear.track.working
        regression = regress(*fitted, problem.prior, estimate.coefficient_variances, rounds=0)
        return cls(problem, estimate, linear, regression)

    @cached_property
    def shape(self) -> Shape:
        return calibrate(self.problem, self.linear)

    @cached_property
    def residuals(self) -> Floats:
        return self.linear.track.working - self.problem.design @ self.regression.coefficients

    def smoothed(self) -> Floats:
        system = self.linear.system
        return self.linear.track.working - system.noise * system.smooth(self.residuals).weights

    def query(self, x: Floats, regressors: Regressors) -> Query:
        problem, at = self.problem, Moments.of(self.problem.effects.axis, x)
        design = Design.of(problem.effects, at, regressors)
        emission = emit(problem, self.estimate, at, design, problem.process.loadings(x))
        leads = np.maximum(self.leads(x), 0)
        future = self.linear.track.volatility[-1] ** (PERSISTENCE**leads)
        past = np.interp(x, problem.at.x, self.linear.system.volatility)
        return Query(x, design, emission, np.where(leads > 0, future, past))

    def leads(self, x: Floats) -> Floats:
        """The steps from the last point."""
        return (x - self.problem.at.x[-1]) / self.problem.process.unit

    def columns_of(self, *parts: str) -> Bools:
        blocks = self.problem.design.blocks
        return np.array([block.part in parts for block in blocks])[self.problem.prior.block]

    def predict(self, query: Query) -> Latent:
        if self.leads(query.x).min() > 0:
            mean, variance = self._ahead(query)
        else:
            mean, variance = self.part(query, query.emission.loadings, True)
        return Latent(mean, variance + query.noise, query.emission.dispersion)

    def part(self, query: Query, loadings: Floats, columns: Bools | bool) -> tuple[Floats, Floats]:
        """The mean and variance of the sum of some states and some effects."""
        if not loadings.any():
            return self.effects(query, columns)
        both = self.interleave(query, loadings)
        missed = both.errors(self.residuals[:, None], np.zeros((len(query.x), 1)))[:, 0]
        variance = both.variance()
        for errors in self.effect_errors(both, query, columns):
            variance += (errors**2).sum(axis=1)
        return query.design @ (self.regression.coefficients * columns) - missed, variance

    def effects(self, query: Query, columns: Bools | bool) -> tuple[Floats, Floats]:
        """The mean and variance of the sum of some effects."""
        root = self.regression.root * columns
        variances = [((piece @ root.T) ** 2).sum(axis=1) for piece in query.design.pieces]
        return query.design @ (self.regression.coefficients * columns), np.concatenate(variances)

    def interleave(
        self, query: Query, loadings: Floats, noise: Floats | None = None
    ) -> Interleaved:
        known = self.linear.system, self.problem.process, self.problem.at.x
        return Interleaved.of(*known, query.x, loadings, query.volatility, noise)

    def effect_errors(
        self, both: Interleaved, query: Query, columns: Bools | bool
    ) -> Iterator[Floats]:
        """How the queries move with each independent direction of doubt about the coefficients."""
        for start in range(0, len(self.regression.root), _COLUMNS):
            root = self.regression.root[start : start + _COLUMNS]
            yield both.errors(self.problem.design @ root.T, query.design @ (root * columns).T)

    def faded_loadings(self, query: Query) -> Floats:
        """(Q, d) how queries after the last point follow from its state."""
        decay = np.exp(-self.leads(query.x)[:, None] * self.problem.process.rates)
        return query.emission.loadings * decay

    def effect_errors_ahead(self, query: Query, faded: Floats) -> Iterator[tuple[slice, Floats]]:
        """As `effect_errors` for queries after the last point, but by pieces of their rows."""
        for rows, piece in query.design:
            yield (
                rows,
                (piece - faded[rows] @ self.regression.column_states) @ self.regression.root.T,
            )

    def _ahead(self, query: Query) -> tuple[Floats, Floats]:
        """The mean and variance after the last point, straight from the last state."""
        faded, stationary = self.faded_loadings(query), self.linear.system.stationary
        renewed = _quadratic(query.emission.loadings, stationary) - _quadratic(faded, stationary)
        variance = _quadratic(faded, self.linear.track.last_covariance) + query.volatility * renewed
        for rows, errors in self.effect_errors_ahead(query, faded):
            variance[rows] += (errors**2).sum(axis=1)
        return query.design @ self.regression.coefficients + faded @ self.regression.state, variance


def _quadratic(rows: Floats, matrix: Floats) -> Floats:
    return ((rows @ matrix) * rows).sum(axis=1)
