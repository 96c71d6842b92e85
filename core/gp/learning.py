"""Learning one model's values: L-BFGS on the log marginal likelihood plus the log prior."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from core.arrays import Floats
from core.errors import FitError
from core.gp.model import Design, Estimate
from core.gp.parameters import Layout
from core.gp.solver import Observations

_GRADIENT_TOLERANCE = 0.02  # nats per step
# The search ends once this many evaluations together gain less than this many nats.
_PATIENCE, _MIN_GAIN = 8, 0.1


class _Finished(Exception):
    """Ends the search from inside the objective, which SciPy's own limits cannot do exactly."""


@dataclass
class _Search:
    design: Design
    data: Observations
    model: str
    layout: Layout
    count: int
    budget: int

    def __post_init__(self) -> None:
        self.history: list[float] = []  # the lowest loss after each evaluation
        self.best: tuple[Floats, float] | None = None  # its values and log likelihood

    def __call__(self, coordinates: Floats) -> tuple[float, Floats]:
        if len(self.history) >= self.budget or self._stalled():
            raise _Finished
        values = self.layout.values(coordinates)
        lowest = self.history[-1] if self.history else np.inf
        try:
            solver = self.design.solve(self.model, self.data, values, self.count)
        except FitError:
            if self.best is None:
                raise
            # A trial step went too far: a high loss makes the line search shorten it.
            self.history.append(lowest)
            return lowest + len(self.data.y), np.zeros(len(coordinates))
        penalty, gradient = self.layout.penalty(coordinates)
        loss = penalty - solver.log_likelihood
        if loss < lowest:
            self.best = values, solver.log_likelihood
        self.history.append(min(lowest, loss))
        return loss, gradient + self.layout.pull_back(values, solver.gradient())

    def _stalled(self) -> bool:
        history = self.history
        return len(history) > _PATIENCE and history[-_PATIENCE - 1] - history[-1] < _MIN_GAIN


def learn(
    design: Design,
    data: Observations,
    model: str,
    layout: Layout,
    count: int,
    start: Floats,
    budget: int,
) -> Estimate:
    """The best values found from `start` in at most `budget` evaluations."""
    search = _Search(design, data, model, layout, count, budget)
    options = {"gtol": _GRADIENT_TOLERANCE, "ftol": 0, "maxcor": 20}
    with suppress(_Finished):
        minimize(search, layout.coordinates(start), jac=True, method="L-BFGS-B", options=options)
    if search.best is None:
        raise FitError("the likelihood is not finite; check the kernel's values, or leave them out")
    values, log_likelihood = search.best
    named = zip(layout.parameters, layout.split(values), strict=True)
    return Estimate(
        model=model,
        values=values,
        count=count,
        hyperparameters={p.name: float(v[0]) for p, v in named if np.ndim(p.value) == 0},
        log_marginal_likelihood=log_likelihood,
        parameters=layout.free_count,
        evaluations=len(search.history),
        converged=len(search.history) < budget,
    )
