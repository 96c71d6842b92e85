"""One face for every model: fit it, ask it, store it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import gp
from core.arrays import Bools, Floats, Ints, PlainData
from core.errors import DataError
from core.forecast.blocks import CLOSED, EVENT, REGRESSOR
from core.forecast.effects import Regressors
from core.forecast.notes import notes_on
from core.forecast.posterior import Posterior, Query
from core.forecast.predictive import Latent, Predictive
from core.forecast.problem import Problem
from core.forecast.settings import AUTO, Settings
from core.forecast.statespace import StateSpace
from core.forecast.storage import Stored
from core.forecast.thesis import Thesis
from core.forecast.transforms import LOG
from core.timeline import Series


class Part(NamedTuple):
    name: str
    mean: Floats
    sd: Floats


class Components(NamedTuple):
    scale: str  # the transform of y that the parts' means add up to: log, sqrt or none
    parts: list[Part]


class Surprises(NamedTuple):
    """One entry for each of the series' points."""

    expected: Floats
    probability: Floats  # two-sided
    outlier: Bools  # it was set aside


@dataclass(frozen=True)
class Forecaster:
    _series: Series
    _regressors: Regressors
    _stored: Stored
    _layer: Posterior
    _model: StateSpace | Thesis

    @property
    def model(self) -> str:
        return self._model.name

    @property
    def notes(self) -> list[str]:
        unfinished = self._layer.linear.track.unfinished
        return notes_on(self._series, self._layer.problem, self._model.outliers, unfinished)

    def predict(self, x: Floats, regressors: Regressors | None = None) -> Predictive:
        return self._predictive(self._query(x, regressors))

    def sample(
        self,
        x: Floats,
        count: int,
        rng: np.random.Generator,
        regressors: Regressors | None = None,
        prior: bool = False,
    ) -> Floats:
        """Joint paths of observations (count, len(x)), whose marginals are those of `predict`."""
        query, model = self._query(x, regressors), self._model
        if prior:
            return self._layer.problem.transform.values(model.prior_paths(query, count, rng))
        return self._predictive(query).at_scores(model.scores(query, count, rng))

    def components(self, x: Floats, regressors: Regressors | None = None) -> Components:
        transform = self._layer.problem.transform
        level, *others = self._model.components(self._query(x, regressors))
        means = [transform.to_user(level.mean), *(transform.stretch * part.mean for part in others)]
        parts = [
            Part(part.name, mean, transform.stretch * np.sqrt(part.variance))
            for part, mean in zip([level, *others], means, strict=True)
        ]
        closures = self._layer.problem.closures
        if closures.closed.any():
            least = transform.to_user(np.log(closures.rate)) if transform.name == LOG else 0.0
            fall = np.where(closures.at(x), least - np.sum(means, axis=0), 0.0)
            parts.append(Part(CLOSED, fall, np.zeros(len(x))))
        return Components(transform.name, parts)

    def surprises(self) -> Surprises:
        kept, y = self._layer.problem.kept, self._series.y
        as_usual = self._layer.problem.closures.at(self._series.x) & (y == 0)
        surprises = Surprises(np.empty(len(y)), np.empty(len(y)), ~kept & ~as_usual)
        surprises.outlier[kept] = self._model.outliers
        transform, shape = self._layer.problem.transform, self._model.shape
        judged = [(kept, Predictive(self._model.leave_one_out(), transform, shape))]
        if not kept.all():
            regressors = {name: values[~kept] for name, values in self._regressors.items()}
            judged.append((~kept, self.predict(self._series.x[~kept], regressors)))
        for where, predictive in judged:
            surprises.expected[where] = predictive.mean
            surprises.probability[where] = predictive.tail_probability(y[where])
        return surprises

    def next_observations(self, candidates: Floats, count: int) -> tuple[Ints, Floats]:
        """The indices of the candidates that would teach most, in turn, and the nats gained."""
        scales = self._layer.problem.effects.regressor_scales
        (usable,) = np.nonzero(~self._layer.problem.closures.at(candidates))
        if not len(usable):
            return usable, np.zeros(0)
        typical = {name: np.full(len(usable), centre) for name, (centre, _) in scales.items()}
        query = self._query(candidates[usable], typical)
        picks, gains = self._model.next_observations(query, min(count, len(usable)))
        return usable[picks], gains

    def describe(self) -> PlainData:
        """What was learned, on the scale of the transformed values, ready for JSON."""
        layer, description = self._layer, self._model.describe()
        effects, transform = layer.problem.effects, layer.problem.transform
        spreads = {EVENT + name: 1.0 for name in effects.events}
        spreads |= {REGRESSOR + name: sd for name, (_, sd) in effects.regressor_scales.items()}
        for name, spread in spreads.items():
            (coefficient,) = layer.regression.coefficients[layer.columns_of(name)].tolist()
            size = coefficient * transform.stretch / spread
            description["hyperparameters"][f"{name}.coefficient"] = size
        return description | {"transform": transform.name}

    def state(self) -> PlainData:
        return self._stored.plain(self._model.state())

    def _query(self, x: Floats, regressors: Regressors | None) -> Query:
        if not len(x):
            raise DataError("there are no times to predict; give at least one")
        return self._layer.query(np.asarray(x, float), regressors or {})

    def _predictive(self, query: Query) -> Predictive:
        problem, latent = self._layer.problem, self._model.predict(query)
        closed = problem.closures.at(query.x)
        if closed.any():
            rare = np.log(problem.closures.rate), 0.0, 1.0
            latent = Latent(*(np.where(closed, *pair) for pair in zip(rare, latent, strict=True)))
        return Predictive(latent, problem.transform, self._model.shape, closed)


def fit(
    series: Series,
    settings: Settings,
    regressors: Regressors | None = None,
    previous: PlainData | None = None,
) -> Forecaster:
    """`previous` is the state of a fit to an earlier version of the series, to go on from."""
    if settings.model not in gp.MODELS:
        raise DataError(f"model is {settings.model!r}; use one of {', '.join(gp.MODELS)}")
    problem = Problem.of(series, settings, regressors or {})
    stored = Stored.for_problem(problem, previous)
    layer = Posterior.given(problem, stored.estimate)
    model = (
        StateSpace(layer)
        if settings.model == AUTO and series.axis.dated
        else Thesis.learn(layer, settings, previous["thesis"] if previous else None)
    )
    return Forecaster(series, regressors or {}, stored, layer, model)


def restore(
    series: Series, settings: Settings, state: PlainData, regressors: Regressors | None = None
) -> Forecaster:
    """The forecaster whose `state()` this is, given what it was fitted to."""
    stored = Stored.from_plain(state)
    problem = Problem.of(series, settings, regressors or {}, stored.days)
    layer = Posterior.given(problem, stored.estimate)
    model = Thesis.restore(layer, state["thesis"]) if state["thesis"] else StateSpace(layer)
    return Forecaster(series, regressors or {}, stored, layer, model)
