"""Ask the smoother about any times, past or future, by adding them as unobserved points."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.forecast import kalman
from core.forecast.process import Process
from core.forecast.system import System


@dataclass(frozen=True)
class Queries:
    system: System  # the observations and the queries, merged in order of x
    observed: Ints  # the rows of each
    asked: Ints

    @classmethod
    def among(
        cls,
        system: System,
        process: Process,
        x: Floats,
        asked_x: Floats,
        loadings: Floats,
        volatility: Floats,
        noise: Floats | None = None,
        since: int = 0,
    ) -> "Queries":
        """Queries at `asked_x` among the points of `system` at `x`, from the `since`th on."""
        merged = np.concatenate([x[since:], asked_x])
        order = np.argsort(merged, kind="stable")
        rows = np.argsort(order)

        def merge(observed: Floats, asked: Floats) -> Floats:
            return np.concatenate([observed[since:], asked])[order]

        count = len(asked_x)
        both = System.factorised(
            process.steps(merged[order]),
            system.rates,
            system.stationary,
            merge(system.loadings, loadings),
            merge(system.volatility, volatility),
            merge(system.shocks, np.zeros((count, system.shocks.shape[1]))),
            merge(system.noise, np.full(count, np.inf) if noise is None else noise),
        )
        return cls(both, rows[:-count], rows[-count:])

    def errors(self, observed: Floats, asked: Floats) -> Floats:
        """What each column's `observed` values (N, C) leave unexplained of its `asked` (Q, C)."""
        columns = np.empty((len(self.system.steps), observed.shape[1]))
        columns[self.observed], columns[self.asked] = observed, asked
        return self.system.interpolation_errors(columns)[self.asked]

    def variance(self) -> Floats:
        """Of the process at each query that is not observed."""
        before = np.einsum("td,td->t", self.system.gains, self.system.loadings)
        return np.maximum(before - self.system.information().explained, 0)[self.asked]

    def draw(self, count: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """From the prior: (N, count) observations, and the (Q, count) process at the queries."""
        system = self.system
        states = np.zeros((len(system.rates), count))
        paths, shocked = np.empty((len(system.steps), count)), system.shocks.shape[1]
        for t, step in enumerate(system.steps):
            if t == 0 or step != system.steps[t - 1]:
                decay, renewal = kalman.transition(step, system.rates, system.stationary)
                sizes, directions = np.linalg.eigh(renewal)
                root = directions * np.sqrt(np.maximum(sizes, 0))
            states *= decay[:, None]
            states += system.volatility[t] ** 0.5 * root @ rng.standard_normal(states.shape)
            if system.shocks[t].any():
                shocks = rng.standard_normal((shocked, count))
                states[:shocked] += np.sqrt(system.shocks[t, :, None]) * shocks
            paths[t] = system.loadings[t] @ states
        noise = np.sqrt(system.noise[self.observed, None])
        observed = paths[self.observed] + noise * rng.standard_normal((len(noise), count))
        return observed, paths[self.asked]
