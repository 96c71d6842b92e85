"""Ask the smoother about any times, past or future, by adding them as unobserved points."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.forecast.process import Process
from core.forecast.system import System


@dataclass(frozen=True)
class Interleaved:
    system: System  # the observations and the queries, merged in order of x
    observed: Ints  # the rows of each
    asked: Ints

    @classmethod
    def of(
        cls,
        system: System,
        process: Process,
        x: Floats,
        asked_x: Floats,
        loadings: Floats,
        volatility: Floats,
        noise: Floats | None,
    ) -> "Interleaved":
        """Queries at `asked_x` among the points of `system` at `x`. Finite `noise` observes one."""
        order = np.argsort(np.concatenate([x, asked_x]), kind="stable")
        rows = np.argsort(order)

        def merge(observed: Floats, asked: Floats) -> Floats:
            return np.concatenate([observed, asked])[order]

        both = System.factorised(
            process.steps(merge(x, asked_x)),
            system.rates,
            system.stationary,
            merge(system.loadings, loadings),
            merge(system.volatility, volatility),
            merge(system.shocks, np.zeros((len(asked_x), system.shocks.shape[1]))),
            merge(system.noise, np.full(len(asked_x), np.inf) if noise is None else noise),
        )
        return cls(both, rows[: len(x)], rows[len(x) :])

    def errors(self, observed: Floats, asked: Floats) -> Floats:
        """What each column's `observed` values (N, C) leave unexplained of its `asked` (Q, C)."""
        columns = np.empty((len(self.system.steps), observed.shape[1]))
        columns[self.observed], columns[self.asked] = observed, asked
        return self.system.interpolation_errors(columns)[self.asked]

    def variance(self) -> Floats:
        """Of the process at each query that is not observed."""
        before = np.einsum("td,td->t", self.system.gains, self.system.loadings)
        return np.maximum(before - self.system.information().explained, 0)[self.asked]
