"""A fitted model: what can be asked of it, and how it is stored."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, PlainData
from core.errors import DataError
from core.gp.design import Design
from core.gp.greedy import pick_most_uncertain
from core.gp.latent import Latent
from core.gp.learning import Estimate
from core.gp.noise import NOISE_FUNCTIONS
from core.gp.options import MAX_CELLS, MAX_SAMPLE_POINTS, MEAN_DEGREES
from core.gp.solver import Observations, Solver, add_to_diagonal, upper_factor

_STATE_VERSION = 1
_ROUNDING = 1e-12  # of the prior variance, which far from the data can dwarf the noise


class Component(NamedTuple):
    name: str
    mean: Floats
    variance: Floats


@dataclass(frozen=True)
class Fit:
    design: Design
    data: Observations
    estimate: Estimate
    candidates: list[PlainData]  # the summary of each model that was compared

    @property
    def model(self) -> str:
        return self.estimate.model

    def predict(self, x: Floats) -> tuple[Floats, Floats]:
        """The mean and variance of a new observation at each x."""
        mean, variance = self._latent.moments(x - self.design.origin)
        return mean + self.design.scales.level, variance + self._noise_variance

    def components(self, x: Floats) -> list[Component]:
        """The polynomial mean and each term of the kernel. Their means add up to the prediction."""
        polynomial, *terms = (
            Component(name, *part.moments(x - self.design.origin))
            for name, part in self._latent.parts().items()
        )
        return [polynomial._replace(mean=polynomial.mean + self.design.scales.level), *terms]

    def sample(
        self, x: Floats, count: int, rng: np.random.Generator, prior: bool = False
    ) -> Floats:
        """Joint paths of new observations, (count, len(x))."""
        if len(x) > MAX_SAMPLE_POINTS:
            raise DataError(f"paths may have at most {MAX_SAMPLE_POINTS:,} points; ask for fewer")
        mean = self.design.scales.level if prior else self.predict(x)[0]
        x = x - self.design.origin
        covariance = self._latent.prior_covariance(x, x)
        add_to_diagonal(covariance, self._noise_variance + _ROUNDING * covariance.diagonal())
        if not prior:
            explained = self._latent.explained(x)
            covariance -= explained.T @ explained
        return mean + rng.standard_normal((count, len(x))) @ upper_factor(covariance)

    def leave_one_out(self) -> tuple[Floats, Floats]:
        """The mean and variance of each observation, given all the others."""
        alpha, precision = self._solve().precision()
        return self.design.scales.level + self.data.y - alpha / precision, 1 / precision

    def next_observations(self, candidates: Floats, count: int) -> tuple[Ints, Floats]:
        """The candidates that would teach most, each given those before it, and the nats gained."""
        latent, x = self._latent, candidates - self.design.origin
        if len(x) * (min(count, len(x)) + 2 * len(latent.posterior.weights)) > MAX_CELLS:
            raise DataError("there are too many candidates for this model; offer fewer")
        explained = latent.explained(x)
        picks, variances = pick_most_uncertain(
            latent.moments(x)[1],
            lambda i: latent.prior_covariance(x[i : i + 1], x)[0] - explained[:, i] @ explained,
            self._noise_variance,
            np.ones(len(x)),
            count,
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
        """All that `restore` needs besides x and y."""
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
    def _latent(self) -> Latent:
        kernel = self.design.kernel
        values = self.estimate.values[: kernel.size]
        return Latent(self.design, self._solve().posterior(), kernel, values)

    @property
    def _noise_variance(self) -> float:
        return self.estimate.hyperparameters["noise.variance"]

    def _mean_coefficients(self) -> dict[str, float]:
        """The mean as a polynomial in x − origin."""
        posterior = self._latent.posterior
        coefficients = self.design.polynomial(posterior.weights[len(posterior.inputs) :])
        return {f"mean.{n}": float(c) for n, c in zip(MEAN_DEGREES, coefficients, strict=False)}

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


def restore(x: Floats, y: Floats, state: PlainData) -> Fit:
    """The fit whose `state()` this is, given the same x and y."""
    if state["version"] != _STATE_VERSION:
        raise DataError("this fit was stored by another version of tagtide; fit the series again")
    design = Design.from_plain(state["design"])
    estimate = Estimate(**state["estimate"] | {"values": np.array(state["estimate"]["values"])})
    return Fit(design, design.observations(x, y), estimate, state["candidates"])
