"""The exact GP, C = K + ΦᵀΦ + σ²I, in O(N³) time and O(N²) memory (section 2.1)."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from core.arrays import Floats
from core.gp.kernels import Kernel, Pairs
from core.gp.solver import LOG_2PI, Observations, Posterior, add_to_diagonal, blocks, inverse_factor


class ExactSolver:
    """`values` holds the kernel's values and then σ²."""

    def __init__(self, data: Observations, kernel: Kernel, values: Floats) -> None:
        self._data, self._kernel, self._values = data, kernel, values[:-1]
        covariance = np.zeros((len(data.x),) * 2)
        for rows, pairs in self._lower_triangle():
            block = data.basis[:, rows].T @ data.basis[:, : rows.stop]
            kernel.add_covariance(self._values, pairs, block.ravel())
            covariance[rows, : rows.stop] = block
        add_to_diagonal(covariance, values[-1])
        self._whiten, log_determinant = inverse_factor(covariance)
        white = self._whiten @ data.y
        self._alpha = white @ self._whiten
        self.log_likelihood = -0.5 * float(white @ white + log_determinant + len(white) * LOG_2PI)

    def gradient(self) -> Floats:
        """The gradient in C is (C⁻¹ − ααᵀ) / 2; each entry below the diagonal counts twice."""
        alpha = self._alpha
        inverse = lapack.dlauum(self._whiten.T)[0].T  # the lower triangle of L⁻ᵀL⁻¹
        d_kernel = np.zeros(len(self._values))
        for rows, pairs in self._lower_triangle():
            weights = inverse[rows, : rows.stop] - np.outer(alpha[rows], alpha[: rows.stop])
            square = weights[:, rows]
            square *= np.tri(len(square)) - np.eye(len(square)) / 2
            slope = np.zeros(weights.size)
            d_kernel += self._kernel.gradient(self._values, pairs, weights.ravel(), slope)
        return np.append(d_kernel, (inverse.trace() - alpha @ alpha) / 2)

    def posterior(self) -> Posterior:
        basis = self._data.basis
        return Posterior(
            inputs=self._data.x,
            weights=np.concatenate([self._alpha, basis @ self._alpha]),
            reduction=np.hstack([self._whiten, self._whiten @ basis.T]),
        )

    def precision(self) -> tuple[Floats, Floats]:
        return self._alpha, np.einsum("ij,ij->j", self._whiten, self._whiten)

    def _lower_triangle(self) -> Iterator[tuple[slice, Pairs]]:
        """Blocks of rows, each paired with the columns up to its end."""
        x = self._data.x
        for rows in blocks(len(x), len(x)):
            yield rows, Pairs.grid(x[rows], x[: rows.stop])
