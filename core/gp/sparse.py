"""The sparse pseudo-input GP (section 2.3), in O(NM²) time and O(NM) memory.

With H = K_ZZ + diag(h) = L Lᵀ, the features V = [L⁻¹K_ZX; Φ] (M + P, N) give C = VᵀV + Λ, where
Λ = diag(K_XX − K_XZ H⁻¹ K_ZX) + σ²I. Their weights have the posterior N(μ, B⁻¹), with
B = I + VΛ⁻¹Vᵀ and μ = B⁻¹VΛ⁻¹y. The data is taken in blocks that fit the processor's cache.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from core.arrays import Floats
from core.compiled import compiled
from core.gp.kernels import Kernel, Pairs
from core.gp.noise import NoiseFunction
from core.gp.solver import LOG_2PI, Observations, Posterior, add_to_diagonal, inverse_factor

_BLOCK = 256  # observations


class _Block(NamedTuple):
    """n observations, each divided by its standard deviation √λ."""

    x: Floats  # (n,)
    scale: Floats  # (n,), 1 / √λ
    y: Floats  # (n,), y / √λ
    features: Floats  # (M + P, n), V / √λ


class SparseSolver:
    """`values` holds the kernel's values, σ², the noise function's values and the M of Z."""

    def __init__(
        self,
        data: Observations,
        kernel: Kernel,
        noise: NoiseFunction,
        values: Floats,
        count: int,
        jitter: float,
    ) -> None:
        self._kernel, self._values = kernel, values[: kernel.size]
        self._z = z = values[-count:]
        h, self._pull_back_noise = noise.evaluate(values[kernel.size + 1 : -count], z)
        self._inner = Pairs.grid(z, z)
        inner = kernel.covariance(self._values, self._inner).reshape(count, count)
        add_to_diagonal(inner, h + jitter)
        self._whiten, _ = inverse_factor(inner)

        self._diagonal = Pairs.diagonal(data.x)
        prior = kernel.covariance(self._values, self._diagonal)
        size = count + len(data.basis)
        gram, moment, misfit = np.eye(size), np.zeros(size), 0.0
        self._blocks = []
        for start in range(0, len(data.x), _BLOCK):
            part = slice(start, start + _BLOCK)
            x = data.x[part]
            features = np.empty((size, len(x)))
            np.matmul(self._whiten, kernel.matrix(self._values, z, x), out=features[:count])
            features[count:] = data.basis[:, part]
            scale = _standardise(features, count, prior[part], values[kernel.size])
            y = data.y[part] * scale
            gram += features @ features.T
            moment += features @ y
            misfit += y @ y - 2 * np.log(scale).sum()
            self._blocks.append(_Block(x, scale, y, features))

        root, log_determinant = inverse_factor(gram)
        self._covariance = root.T @ root
        self._mean = self._covariance @ moment
        misfit -= moment @ self._mean
        self.log_likelihood = -0.5 * float(misfit + log_determinant + len(data.x) * LOG_2PI)

    def gradient(self) -> Floats:
        """With G = (C⁻¹ − ααᵀ) / 2 and g its diagonal, D = 2V(G − diag g) is the gradient in V.

        Over the rows of Z, the gradient in K_ZX is then L⁻ᵀD, and in H it is −L⁻ᵀ D Vᵀ L⁻¹ / 2.
        """
        count = len(self._z)
        d_kernel, d_z, outer = np.zeros(len(self._values)), np.zeros(count), np.zeros((count,) * 2)
        d_diagonals = []
        for block in self._blocks:
            solved, residual, precision = self._solve(block)
            d_diagonals.append(0.5 * (precision - residual**2) * block.scale**2)
            d_features = solved[:count]  # becomes D √λ
            _feature_gradient(d_features, block.features, self._mean, residual, precision)
            outer += d_features @ block.features[:count].T
            d_cross = self._whiten.T @ d_features
            d_cross *= block.scale
            d_z += self._pull_back(Pairs.grid(self._z, block.x), d_cross, d_kernel)

        d_inner = -0.5 * self._whiten.T @ outer @ self._whiten
        d_z += 2 * self._pull_back(self._inner, d_inner, d_kernel)  # z is both row and column
        d_diagonal = np.concatenate(d_diagonals)
        self._pull_back(self._diagonal, d_diagonal, d_kernel)
        d_noise, d_z_by_noise = self._pull_back_noise(d_inner.diagonal())
        return np.concatenate([d_kernel, [d_diagonal.sum()], d_noise, d_z + d_z_by_noise])

    def posterior(self) -> Posterior:
        size = len(self._mean)
        whiten = block_diag(self._whiten, np.eye(size - len(self._z)))
        explained, directions = np.linalg.eigh(np.eye(size) - self._covariance)
        root = (directions * np.sqrt(np.maximum(explained, 0))).T
        return Posterior(self._z, self._mean @ whiten, root @ whiten)

    def precision(self) -> tuple[Floats, Floats]:
        alphas, diagonals = [], []
        for block in self._blocks:
            _, residual, precision = self._solve(block)
            alphas.append(residual * block.scale)
            diagonals.append(precision * block.scale**2)
        return np.concatenate(alphas), np.concatenate(diagonals)

    def _solve(self, block: _Block) -> tuple[Floats, Floats, Floats]:
        """B⁻¹V / √λ, α √λ and λ diag(C⁻¹), for one block."""
        solved = self._covariance @ block.features
        residual = block.y - self._mean @ block.features
        return solved, residual, 1 - np.einsum("ij,ij->j", solved, block.features)

    def _pull_back(self, pairs: Pairs, weights: Floats, d_kernel: Floats) -> Floats:
        """Add the gradient of Σ weights · k to `d_kernel`; return that in each row's input."""
        slope = np.zeros(weights.shape)
        d_kernel += self._kernel.gradient(self._values, pairs, weights.ravel(), slope.ravel())
        return slope.sum(axis=-1)


@compiled
def _standardise(features: Floats, count: int, prior: Floats, noise_variance: float) -> Floats:
    """Divide each column of V by its √λ, in place, and return 1 / √λ."""
    rows, columns = features.shape
    scale = prior.copy()
    for i in range(count):
        for j in range(columns):
            scale[j] -= features[i, j] ** 2
    for j in range(columns):
        scale[j] = 1 / np.sqrt(max(scale[j], 0.0) + noise_variance)
    for i in range(rows):
        for j in range(columns):
            features[i, j] *= scale[j]
    return scale


@compiled
def _feature_gradient(
    solved: Floats, features: Floats, mean: Floats, residual: Floats, precision: Floats
) -> None:
    """Turn B⁻¹V / √λ into D √λ, in place, by D = B⁻¹VΛ⁻¹ − μαᵀ − 2V diag g."""
    for i in range(solved.shape[0]):
        for j in range(solved.shape[1]):
            diagonal = precision[j] - residual[j] ** 2
            solved[i, j] -= mean[i] * residual[j] + features[i, j] * diagonal
