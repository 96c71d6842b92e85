"""A fitted model: what can be asked of it, and how it is stored."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from core.arrays import Floats, Ints, PlainData
from core.errors import DataError
from core.gp.greedy import pick_most_uncertain
from core.gp.kernels import Kernel, Pairs
from core.gp.model import Design, Estimate
from core.gp.noise import NOISE_FUNCTIONS
from core.gp.options import MAX_SAMPLE_POINTS, MAX_SPARSE_CELLS
from core.gp.solver import Observations, Posterior, Solver, add_to_diagonal

_STATE_VERSION = 1
_CHUNK_CELLS = 2**18  # kernel values held at once while predicting


class Component(NamedTuple):
    name: str
    mean: Floats
    variance: Floats


@dataclass(frozen=True)
class Fit:
    design: Design
    data: Observations
    estimate: Estimate
    candidates: list[PlainData]

    @property
    def model(self) -> str:
        return self.estimate.model

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        """The mean and variance of a new observation at each x."""
        mean, variance = self._moments(x - self.design.origin, self._whole)
        return mean + self.design.scales.level, variance + self._noise_variance

    def components(self, x: Floats) -> list[Component]:
        """The polynomial mean and each term of the kernel (3.3). Their means add up."""
        x = x - self.design.origin
        mean, variance = self._moments(x, _Part(None, self._kernel_values, with_mean=True))
        components = [Component("mean", mean + self.design.scales.level, variance)]
        for term, own in self.design.kernel.terms():
            part = _Part(term, self._kernel_values[own], with_mean=False)
            components.append(Component(term.name, *self._moments(x, part)))
        return components

    def sample(
        self, x: Floats, count: int, rng: np.random.Generator, prior: bool = False
    ) -> Floats:
        """Joint paths of new observations, (count, len(x))."""
        if len(x) > MAX_SAMPLE_POINTS:
            raise DataError(f"paths may have at most {MAX_SAMPLE_POINTS:,} points; ask for fewer")
        x = x - self.design.origin
        covariance = self._prior_covariance(x, x)
        mean = np.full(len(x), self.design.scales.level)
        if not prior:
            features = self._features(x, self._whole)
            reduced = self._posterior.reduction @ features
            covariance -= reduced.T @ reduced
            mean += self._posterior.weights @ features
        add_to_diagonal(covariance, self._noise_variance + 1e-12 * np.abs(covariance.diagonal()))
        return mean + rng.standard_normal((count, len(x))) @ np.linalg.cholesky(covariance).T

    def leave_one_out(self) -> tuple[Floats, Floats]:
        """The mean and variance of each observation, given all the others."""
        alpha, precision = self._solve().precision()
        return self.design.scales.level + self.data.y - alpha / precision, 1 / precision

    def next_observations(self, candidates: Floats, count: int) -> tuple[Ints, Floats]:
        """The candidates that would teach most, each given those before it, and the nats gained."""
        if len(candidates) * max(count, len(self._posterior.weights)) > MAX_SPARSE_CELLS // 2:
            raise DataError("there are too many candidates for this model; offer fewer")
        x = candidates - self.design.origin
        reduced = np.hstack(
            [
                self._posterior.reduction @ self._features(part, self._whole)
                for part in self._chunks(x)
            ]
        )

        def covariance_with(i: int) -> Floats:
            return self._prior_covariance(x[i : i + 1], x)[0] - reduced[:, i] @ reduced

        _, variance = self._moments(x, self._whole)
        picks, variances = pick_most_uncertain(
            variance, covariance_with, self._noise_variance, np.ones(len(x)), count
        )
        return picks, 0.5 * np.log1p(variances / self._noise_variance)

    def describe(self) -> PlainData:
        """What was learned, in the units of x and y, ready for JSON."""
        return {
            **self.estimate.summary(),
            "hyperparameters": self._mean_coefficients() | self.estimate.hyperparameters,
            "origin": self.design.origin,
            "pseudo_inputs": self._pseudo_inputs(),
            "candidates": self.candidates,
        }

    def state(self) -> PlainData:
        return {
            "version": _STATE_VERSION,
            "design": asdict(self.design),
            "estimate": asdict(self.estimate),
            "candidates": self.candidates,
            "end": float(self.data.x[-1]),
        }

    def _solve(self) -> Solver:
        return self.design.solve(self.model, self.data, self.estimate.values, self.estimate.count)

    @cached_property
    def _posterior(self) -> Posterior:
        return self._solve().posterior()

    @property
    def _kernel_values(self) -> Floats:
        return self.estimate.values[: self.design.kernel.size]

    @property
    def _noise_variance(self) -> float:
        return float(self.estimate.values[self.design.kernel.size])

    @property
    def _whole(self) -> "_Part":
        return _Part(self.design.kernel, self._kernel_values, with_mean=True)

    def _chunks(self, x: Floats) -> list[Floats]:
        return np.array_split(x, 1 + len(x) * len(self._posterior.weights) // _CHUNK_CELLS)

    def _prior_covariance(self, rows: Floats, columns: Floats) -> Floats:
        covariance = self.design.kernel.matrix(self._kernel_values, rows, columns)
        covariance += self.design.basis(rows).T @ self.design.basis(columns)
        return covariance

    def _features(self, x: Floats, part: "_Part") -> Floats:
        inputs = self._posterior.inputs
        features = np.zeros((len(self._posterior.weights), len(x)))
        if part.kernel:
            part.kernel.add_covariance(
                part.values, Pairs.grid(inputs, x), features[: len(inputs)].ravel()
            )
        if part.with_mean:
            features[len(inputs) :] = self.design.basis(x)
        return features

    def _moments(self, x: Floats, part: "_Part") -> tuple[Floats, Floats]:
        means, variances = [], []
        for chunk in self._chunks(x):
            features = self._features(chunk, part)
            variance = (features[len(self._posterior.inputs) :] ** 2).sum(axis=0)
            if part.kernel:
                part.kernel.add_covariance(part.values, Pairs.diagonal(chunk), variance)
            variances.append(variance - ((self._posterior.reduction @ features) ** 2).sum(axis=0))
            means.append(self._posterior.weights @ features)
        return np.concatenate(means), np.maximum(np.concatenate(variances), 0)

    def _mean_coefficients(self) -> dict[str, float]:
        """The mean as a polynomial in x − origin."""
        scales = self.design.scales
        weights = self._posterior.weights[len(self._posterior.inputs) :] * scales.variance**0.5
        polynomial = Polynomial(weights, domain=[0, scales.span]).convert() + scales.level
        names = ("mean.constant", "mean.linear", "mean.quadratic")
        return dict(zip(names, polynomial.coef.tolist(), strict=False))

    def _pseudo_inputs(self) -> list[PlainData]:
        values, count = self.estimate.values, self.estimate.count
        if not count:
            return []
        z = values[-count:]
        h, _ = NOISE_FUNCTIONS[self.model].evaluate(values[self.design.kernel.size + 1 : -count], z)
        return [
            {"x": float(z[i] + self.design.origin), "uncertainty": float(h[i])}
            for i in np.argsort(z)
        ]


class _Part(NamedTuple):
    kernel: Kernel | None
    values: Floats
    with_mean: bool


def restore(x: Floats, y: Floats, state: PlainData) -> Fit:
    """The fit whose `state()` this is, given the same x and y."""
    if state["version"] != _STATE_VERSION:
        raise DataError("this fit was stored by another version of tagtide; fit the series again")
    design = Design.from_plain(state["design"])
    estimate = Estimate(**state["estimate"] | {"values": np.array(state["estimate"]["values"])})
    return Fit(design, design.observations(x, y), estimate, state["candidates"])
