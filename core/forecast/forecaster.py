"""One face for every model: fit it, ask it, store it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import gp
from core.arrays import Bools, Floats, Ints, PlainData
from core.errors import DataError
from core.forecast.effects import Regressors
from core.forecast.notes import notes_on
from core.forecast.predictive import Predictive
from core.forecast.problem import Problem
from core.forecast.settings import AUTO, Settings
from core.forecast.statespace import Query, StateSpace
from core.forecast.storage import Stored
from core.forecast.thesis import Thesis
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
    series: Series
    notes: list[str]
    _layer: StateSpace
    _model: StateSpace | Thesis
    _stored: Stored

    @property
    def model(self) -> str:
        return self._model.name

    def predict(self, x: Floats, regressors: Regressors | None = None) -> Predictive:
        return self._predict(self._query(x, regressors))

    def sample(
        self,
        x: Floats,
        count: int,
        rng: np.random.Generator,
        regressors: Regressors | None = None,
        prior: bool = False,
    ) -> Floats:
        """Joint paths of observations (count, len(x)), whose marginals are those of `predict`."""
        query = self._query(x, regressors)
        if prior:
            return self._layer.problem.transform.values(self._model.prior_paths(query, count, rng))
        return self._predict(query).at_scores(self._model.scores(query, count, rng))

    def components(self, x: Floats, regressors: Regressors | None = None) -> Components:
        transform = self._layer.problem.transform
        level, *others = self._model.components(self._query(x, regressors))
        means = [transform.to_user(level.mean), *(transform.stretch * part.mean for part in others)]
        parts = [
            Part(part.name, mean, transform.stretch * np.sqrt(part.variance))
            for part, mean in zip([level, *others], means, strict=True)
        ]
        return Components(transform.name, parts)

    def surprises(self) -> Surprises:
        problem, y = self._layer.problem, self.series.y
        kept = problem.kept
        surprises = Surprises(np.empty(len(y)), np.empty(len(y)), ~kept)
        surprises.outlier[kept] = self._model.outliers()
        judged = [
            (kept, Predictive(self._model.leave_one_out(), problem.transform, self._model.shape))
        ]
        if not kept.all():
            judged.append((~kept, self.predict(self.series.x[~kept])))
        for where, predictive in judged:
            surprises.expected[where] = predictive.mean
            surprises.probability[where] = predictive.tail_probability(y[where])
        return surprises

    def next_observations(self, candidates: Floats, count: int) -> tuple[Ints, Floats]:
        """The indices of the candidates that would teach most, in turn, and the nats gained."""
        scales = self._layer.problem.effects.regressor_scales
        typical = {name: np.full(len(candidates), centre) for name, (centre, _) in scales.items()}
        return self._model.next_observations(self._query(candidates, typical), count)

    def describe(self) -> PlainData:
        description = self._model.describe()
        description["hyperparameters"] |= self._layer.effect_sizes()
        return description | {"transform": self._layer.problem.transform.name}

    def state(self) -> PlainData:
        thesis = self._model.fit.state() if isinstance(self._model, Thesis) else None
        return self._stored.plain(thesis)

    def _query(self, x: Floats, regressors: Regressors | None) -> Query:
        if not len(x):
            raise DataError("there are no times to predict; give at least one")
        return self._layer.query(np.asarray(x, float), regressors or {})

    def _predict(self, query: Query) -> Predictive:
        transform = self._layer.problem.transform
        return Predictive(self._model.predict(query), transform, self._model.shape)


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
    layer = model = StateSpace.given(problem, stored.estimate)
    if settings.model != AUTO or not series.axis.dated:
        thesis = Thesis.learn(layer, settings, previous["thesis"] if previous else None)
        return _assemble(series, settings, layer, thesis, stored)
    return _assemble(series, settings, layer, model, stored)


def restore(
    series: Series, settings: Settings, state: PlainData, regressors: Regressors | None = None
) -> Forecaster:
    """The forecaster whose `state()` this is, given what it was fitted to."""
    stored = Stored.from_plain(state)
    layer = StateSpace.given(Problem.of(series, settings, regressors or {}), stored.estimate)
    model = Thesis.restore(layer, state["thesis"]) if state["thesis"] else layer
    return _assemble(series, settings, layer, model, stored)


def _assemble(
    series: Series,
    settings: Settings,
    layer: StateSpace,
    model: StateSpace | Thesis,
    stored: Stored,
) -> Forecaster:
    notes = notes_on(series, settings, layer.problem, model.outliers())
    return Forecaster(series, notes, layer, model, stored)
