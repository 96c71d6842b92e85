"""Learning one model's values: L-BFGS on the log marginal likelihood plus the log prior."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from core.arrays import Floats, PlainData
from core.errors import FitError
from core.gp.design import Design
from core.gp.parameters import Layout
from core.gp.solver import UNSUITABLE, Observations

_GRADIENT_TOLERANCE = 0.02  # nats per step
# The search also ends once this many evaluations together gain less than this many nats.
_PATIENCE, _MIN_GAIN = 8, 0.1


@dataclass(frozen=True)
class Estimate:
    """The values learned for one model, and how the search for them went."""

    model: str
    values: Floats
    count: int  # of pseudo-inputs
    hyperparameters: dict[str, float]  # the values that are one number each, by name
    log_marginal_likelihood: float
    parameters: int  # how many were learned
    evaluations: int
    converged: bool  # it ran out of gains, not of evaluations

    @property
    def aic(self) -> float:
        return 2 * self.parameters - 2 * self.log_marginal_likelihood

    def summary(self) -> PlainData:
        scores = ("log_marginal_likelihood", "aic", "parameters", "evaluations", "converged")
        return {name: getattr(self, name) for name in ("model", *scores)}


class _Point(NamedTuple):
    loss: float
    gradient: Floats
    values: Floats
    log_likelihood: float


class _Finished(Exception):
    """Ends the search from inside the objective, which SciPy's own limits cannot do exactly."""


@dataclass
class Search:
    """One model's objective on one series. It remembers the best point that it was asked about."""

    design: Design
    data: Observations
    model: str
    layout: Layout
    count: int  # of pseudo-inputs
    budget: int  # of evaluations
    _bests: list[_Point] = field(default_factory=list)  # after each evaluation

    def run(self, start: Floats) -> Estimate:
        options = {"gtol": _GRADIENT_TOLERANCE, "ftol": 0, "maxcor": 20}
        coordinates = self.layout.coordinates(start)
        with suppress(_Finished), np.errstate(all="ignore"):  # `evaluate` checks what comes out
            minimize(self._objective, coordinates, jac=True, method="L-BFGS-B", options=options)
        best = self._bests[-1]
        named = zip(self.layout.parameters, self.layout.split(best.values), strict=True)
        return Estimate(
            model=self.model,
            values=best.values,
            count=self.count,
            hyperparameters={p.name: float(v[0]) for p, v in named if np.ndim(p.value) == 0},
            log_marginal_likelihood=best.log_likelihood,
            parameters=self.layout.free_count,
            evaluations=len(self._bests),
            converged=len(self._bests) < self.budget,
        )

    def evaluate(self, coordinates: Floats) -> _Point:
        values = self.layout.values(coordinates)
        solver = self.design.solve(self.model, self.data, values, self.count)
        penalty, gradient = self.layout.penalty(coordinates)
        gradient += self.layout.pull_back(values, solver.gradient())
        if not np.isfinite(solver.log_likelihood + gradient @ gradient):
            raise FitError(f"the likelihood is not finite; {UNSUITABLE}")
        return _Point(penalty - solver.log_likelihood, gradient, values, solver.log_likelihood)

    def _objective(self, coordinates: Floats) -> tuple[float, Floats]:
        bests = self._bests
        stalled = len(bests) > _PATIENCE and bests[-_PATIENCE - 1].loss - bests[-1].loss < _MIN_GAIN
        if stalled or len(bests) >= self.budget:
            raise _Finished
        try:
            point = self.evaluate(coordinates)
        except FitError:
            if not bests:
                raise
            # A trial step went too far: a high loss makes the line search shorten it.
            point = bests[-1]._replace(loss=bests[-1].loss + len(self.data.y))
        bests.append(min([*bests[-1:], point], key=lambda point: point.loss))
        return point.loss, point.gradient
