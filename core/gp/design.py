"""The structure that the candidate models of one series share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import Legendre, Polynomial
from numpy.polynomial.legendre import legvander

from core.arrays import Floats, PlainData
from core.gp.exact import ExactSolver
from core.gp.kernels import Kernel, parse_kernel
from core.gp.noise import NOISE_FUNCTIONS
from core.gp.options import EXACT, MEAN_DEGREES
from core.gp.scales import Scales
from core.gp.solver import Observations, Solver
from core.gp.sparse import SparseSolver

JITTER = 1e-6  # of the variance of y; pseudo-inputs may meet


@dataclass(frozen=True)
class Design:
    """Inside it, x is measured from `origin`, so that a large offset costs no precision."""

    tree: PlainData
    mean: str
    origin: float
    scales: Scales
    forecasting: bool  # a time series, whose recent past matters most; otherwise a curve

    @classmethod
    def from_plain(cls, plain: PlainData) -> "Design":
        fields: PlainData = plain | {"scales": Scales(**plain["scales"])}
        return cls(**fields)

    @cached_property
    def kernel(self) -> Kernel:
        return parse_kernel(self.tree)

    def basis(self, x: Floats) -> Floats:
        """Φ (P, n): Legendre polynomials as wide as y, whose weights have the prior N(0, 1)."""
        legendre = legvander(2 * x / self.scales.span - 1, MEAN_DEGREES[self.mean])
        return np.ascontiguousarray((legendre * self._basis_sizes).T)

    def polynomial(self, weights: Floats) -> Floats:
        """The coefficients of x⁰, x¹, … in the mean that these weights of the basis give."""
        series = Legendre(weights * self._basis_sizes, [0, self.scales.span]) + self.scales.level
        coefficients = series.convert(kind=Polynomial).coef
        return np.pad(coefficients, (0, len(weights) - len(coefficients)))

    @property
    def _basis_sizes(self) -> Floats:
        return np.sqrt(self.scales.variance * (2 * np.arange(MEAN_DEGREES[self.mean] + 1) + 1))

    def observations(self, x: Floats, y: Floats) -> Observations:
        x = x - self.origin
        return Observations(x, y - self.scales.level, self.basis(x))

    def solve(self, model: str, data: Observations, values: Floats, count: int) -> Solver:
        """`values`: the kernel's, σ², the noise function's, and `count` pseudo-inputs."""
        if model == EXACT:
            return ExactSolver(data, self.kernel, values)
        jitter = JITTER * self.scales.variance
        return SparseSolver(data, self.kernel, NOISE_FUNCTIONS[model], values, count, jitter)
