"""The default model's posterior: forecasts, parts and paths, on the latent scale."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats, Ints, PlainData
from core.forecast.blocks import REGRESSOR, TREND
from core.forecast.calibration import calibrate
from core.forecast.design import Design
from core.forecast.effects import Regressors
from core.forecast.estimate import Estimate, Linearised, emit, linearise
from core.forecast.moments import Moments
from core.forecast.predictive import Latent
from core.forecast.problem import Problem
from core.forecast.process import DISPERSION, LEVEL, SEASON_SHAPE, SEASON_STRENGTH, SLOPE, TERMS
from core.forecast.queries import Queries
from core.forecast.regression import Regression, regress
from core.forecast.shape import Shape
from core.forecast.tracking import PERSISTENCE, Emission
from core.gp import Component

_COLUMNS = 32  # solved at once, so that memory stays linear in the series' length
_PATH_CELLS = 2**21
_REMEMBERED = 1000  # points before the first query that still bear on how paths hang together


class Query(NamedTuple):
    x: Floats
    design: Design
    emission: Emission
    volatility: Floats

    @property
    def noise(self) -> Floats:
        return self.volatility * self.emission.white


@dataclass(frozen=True)
class StateSpace:
    problem: Problem
    estimate: Estimate
    linear: Linearised
    regression: Regression

    name = "auto"

    @classmethod
    def given(cls, problem: Problem, estimate: Estimate) -> "StateSpace":
        linear = linearise(problem, estimate)
        regression = regress(
            linear.system,
            problem.design,
            linear.track.working,
            problem.prior,
            estimate.coefficient_variances,
            0,
        )
        return cls(problem, estimate, linear, regression)

    @cached_property
    def shape(self) -> Shape:
        return calibrate(self.problem, self.linear)

    def query(self, x: Floats, regressors: Regressors) -> Query:
        problem, known = self.problem, self.problem.at.x
        at = Moments.of(problem.effects.axis, x)
        design = Design.of(problem.effects, at, regressors)
        ahead = np.maximum(x - known[-1], 0) / problem.process.unit
        volatility = np.where(
            ahead > 0,
            self.linear.track.volatility[-1] ** (PERSISTENCE**ahead),
            np.interp(x, known, self.linear.system.volatility),
        )
        return Query(
            x,
            design,
            emit(problem, self.estimate, at, design, problem.process.loadings(x)),
            volatility,
        )

    def predict(self, query: Query) -> Latent:
        if query.x.min() > self.problem.at.x[-1]:
            mean, variance = self._ahead(query)
        else:
            mean, variance = self._anywhere(query, query.emission.loadings, self._every_column)
        return Latent(mean, variance + query.noise, query.emission.dispersion)

    def components(self, query: Query) -> list[Component]:
        """Each part's fixed effects together with the states that drift around them."""
        process, blocks = self.problem.process, self.problem.design.blocks
        terms = {TREND: [LEVEL, SLOPE], **{TERMS[term]: [term] for term in (1, 0)}}
        season = next((block.part for block in blocks if block.main_season), TREND)
        terms[season] = [*terms.get(season, []), SEASON_STRENGTH, SEASON_SHAPE]
        components = []
        for name in dict.fromkeys([*terms, *(block.part for block in blocks)]):
            states = process.membership[:, terms.get(name, [])].sum(axis=1)
            moments = self._anywhere(query, query.emission.loadings * states, self.columns_of(name))
            components.append(Component(name, *moments))
        return components

    def columns_of(self, *parts: str) -> Bools:
        blocks = self.problem.design.blocks
        return np.array([block.part in parts for block in blocks])[self.problem.prior.block]

    def scores(self, query: Query, count: int, rng: np.random.Generator) -> Floats:
        """Joint standard normal draws (count, Q), correlated as the observations are."""
        since = max(0, int(np.searchsorted(self.problem.at.x, query.x.min())) - _REMEMBERED)
        queries = self._queries(query, query.emission.loadings, since)
        noise = query.noise + query.emission.dispersion * np.exp(-self.predict(query).mean)
        draws = np.sqrt(noise)[:, None] * rng.standard_normal((len(noise), count))
        variance = noise + queries.variance()
        for errors in self._effect_errors(queries, query, self._every_column, since):
            draws += errors @ rng.standard_normal((errors.shape[1], count))
            variance += (errors**2).sum(axis=1)
        # The smoother's errors on paths from the prior are draws from the posterior, less its mean.
        width = max(1, _PATH_CELLS // len(queries.system.steps))
        for paths in (draws[:, start : start + width] for start in range(0, count, width)):
            paths += queries.errors(*queries.draw(paths.shape[1], rng))
        return draws.T / np.sqrt(variance)

    def prior_paths(self, query: Query, count: int, rng: np.random.Generator) -> Floats:
        """Around the fitted effects, with no regard to where the series has wandered."""
        queries = self._queries(query, query.emission.loadings, len(self.problem.steps))
        noise = np.sqrt(query.noise) * rng.standard_normal((count, len(query.x)))
        return query.emission.effects + queries.draw(count, rng)[1].T + noise

    def leave_one_out(self) -> Latent:
        """Each fitted point given the others; one that began a shock, given those before it."""
        linear, system = self.linear, self.linear.system
        weights = system.smooth(self._residuals).weights
        own = system.information().diagonal
        shock = (system.shocks * system.loadings[:, : system.shocks.shape[1]] ** 2).sum(axis=1)
        began = shock > linear.track.excess
        errors = np.where(
            began, system.innovate(self._residuals[:, None].copy())[:, 0], weights / own
        )
        variance = np.where(began, 1 / system.precisions - shock, 1 / own) - system.noise
        variance = np.maximum(variance, 0) + linear.emission.white * system.volatility
        return Latent(linear.track.working - errors, variance, linear.emission.dispersion)

    def outliers(self) -> Bools:
        return self.linear.track.outliers

    def smoothed(self) -> Floats:
        system = self.linear.system
        return self.linear.track.working - system.noise * system.smooth(self._residuals).weights

    def next_observations(self, query: Query, count: int) -> tuple[Ints, Floats]:
        noise = query.noise + query.emission.dispersion * np.exp(-self.predict(query).mean)
        planned, picks, gains = np.full(len(noise), np.inf), [], []
        for _ in range(min(count, len(noise))):
            variance = self._queries(query, query.emission.loadings, noise=planned).variance()
            gain = np.where(np.isinf(planned), 0.5 * np.log1p(variance / noise), -1)
            picks.append(gain.argmax())
            gains.append(gain.max())
            planned[picks[-1]] = noise[picks[-1]]
        return np.array(picks), np.array(gains)

    def describe(self) -> PlainData:
        problem, stretch = self.problem, self.problem.transform.stretch
        process, variances = problem.process, self.estimate.variances
        named = {}
        for term, states in enumerate(process.membership.T):
            if states.any():
                scale = 1 if term == SEASON_STRENGTH else stretch**2
                named[f"{TERMS[term]}.variance"] = variances[term] * scale
                named[f"{TERMS[term]}.lengthscale"] = process.unit / (states * process.rates).max()
        named["noise.variance"] = variances[-2] * stretch**2
        if problem.transform.counted:
            named["noise.dispersion"] = variances[DISPERSION] * problem.transform.unit
        evidence = self.regression.log_evidence - len(problem.steps) * np.log(stretch)
        summary = {
            "model": self.name,
            "log_marginal_likelihood": float(evidence),
            "aic": float(2 * (len(TERMS) + problem.prior.learned.sum() - evidence)),
        }
        hyperparameters = {name: float(value) for name, value in named.items()}
        return summary | {
            "hyperparameters": hyperparameters,
            "pseudo_inputs": [],
            "candidates": [summary],
        }

    def effect_sizes(self) -> dict[str, float]:
        """What each of the user's events, and one unit of each regressor, adds."""
        problem, sizes = self.problem, {}
        for name in (block.part for block in problem.design.blocks if block.users_own):
            _, spread = problem.effects.regressor_scales.get(name.removeprefix(REGRESSOR), (0, 1))
            coefficient = self.regression.coefficients[self.columns_of(name)][0]
            sizes[f"{name}.coefficient"] = float(coefficient * problem.transform.stretch / spread)
        return sizes

    @cached_property
    def _residuals(self) -> Floats:
        return self.linear.track.working - self.problem.design @ self.regression.coefficients

    @property
    def _every_column(self) -> Bools:
        return np.ones(len(self.regression.coefficients), bool)

    def _ahead(self, query: Query) -> tuple[Floats, Floats]:
        """The mean and variance after the last point, straight from the last state."""
        process, regression, loadings = (
            self.problem.process,
            self.regression,
            query.emission.loadings,
        )
        ahead = (query.x - self.problem.at.x[-1]) / process.unit
        faded = loadings * np.exp(-ahead[:, None] * process.rates)
        stationary = self.linear.system.stationary
        renewed = _quadratic(loadings, stationary) - _quadratic(faded, stationary)
        variance = _quadratic(faded, self.linear.track.last_covariance) + query.volatility * renewed
        for rows, piece in query.design:
            unexplained = piece - faded[rows] @ regression.column_states
            variance[rows] += ((unexplained @ regression.root.T) ** 2).sum(axis=1)
        return query.design @ regression.coefficients + faded @ regression.state, variance

    def _anywhere(self, query: Query, loadings: Floats, columns: Bools) -> tuple[Floats, Floats]:
        """The mean and variance of the sum of some states and some effects."""
        queries = self._queries(query, loadings)
        missed = queries.errors(self._residuals[:, None], np.zeros((len(query.x), 1)))[:, 0]
        variance = queries.variance()
        for errors in self._effect_errors(queries, query, columns):
            variance += (errors**2).sum(axis=1)
        return query.design @ (self.regression.coefficients * columns) - missed, variance

    def _effect_errors(
        self, queries: Queries, query: Query, columns: Bools, since: int = 0
    ) -> Iterator[Floats]:
        """How the queries move with each independent direction of doubt about the coefficients."""
        for start in range(0, len(columns), _COLUMNS):
            directions = self.regression.root[start : start + _COLUMNS].T
            observed = (self.problem.design @ directions)[since:]
            yield queries.errors(observed, query.design @ (directions * columns[:, None]))

    def _queries(
        self, query: Query, loadings: Floats, since: int = 0, noise: Floats | None = None
    ) -> Queries:
        known = self.linear.system, self.problem.process, self.problem.at.x
        return Queries.among(*known, query.x, loadings, query.volatility, noise, since)


def _quadratic(rows: Floats, matrix: Floats) -> Floats:
    return ((rows @ matrix) * rows).sum(axis=1)
