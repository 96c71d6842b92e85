"""The exact GP, C = K + ΦᵀΦ + σ²I, in O(N³) time and O(N²) memory (section 2.1)."""

import numpy as np

from core.arrays import Floats
from core.gp.kernels import Kernel, Pairs
from core.gp.solver import LOG_2PI, Observations, Posterior, add_to_diagonal, inverse_factor


class ExactSolver:
    """`values` holds the kernel's values and then σ²."""

    def __init__(self, data: Observations, kernel: Kernel, values: Floats) -> None:
        self._data, self._kernel, self._values = data, kernel, values[:-1]
        self._pairs = Pairs.grid(data.x, data.x)
        covariance = data.basis.T @ data.basis
        kernel.add_covariance(self._values, self._pairs, covariance.ravel())
        add_to_diagonal(covariance, values[-1])
        self._whiten, log_determinant = inverse_factor(covariance)
        white = self._whiten @ data.y
        self._alpha = white @ self._whiten
        self.log_likelihood = -0.5 * float(white @ white + log_determinant + len(white) * LOG_2PI)

    def gradient(self) -> Floats:
        # ∂/∂C = (C⁻¹ − ααᵀ) / 2
        weights = self._whiten.T @ self._whiten
        weights -= np.outer(self._alpha, self._alpha)
        slope = np.zeros(weights.size)
        d_kernel = self._kernel.gradient(self._values, self._pairs, weights.ravel(), slope)
        return 0.5 * np.array([*d_kernel, weights.trace()])

    def posterior(self) -> Posterior:
        basis = self._data.basis
        return Posterior(
            inputs=self._data.x,
            weights=np.concatenate([self._alpha, basis @ self._alpha]),
            reduction=np.hstack([self._whiten, self._whiten @ basis.T]),
        )

    def precision(self) -> tuple[Floats, Floats]:
        return self._alpha, np.einsum("ij,ij->j", self._whiten, self._whiten)
