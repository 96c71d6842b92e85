"""The sparse pseudo-input GP (section 2.3), in O(NM²) time and O(NM) memory.

With H = K_ZZ + diag(h) = L Lᵀ, the features V = [L⁻¹K_ZX; Φ] (M + P, N) give C = VᵀV + Λ, where
Λ = diag(K_XX − K_XZ H⁻¹ K_ZX) + σ²I. Their weights have the posterior N(μ, B⁻¹), with
B = I + VΛ⁻¹Vᵀ and μ = B⁻¹VΛ⁻¹y. The data is taken in blocks that fit the processor's cache.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, block_diag

from core.arrays import Floats
from core.compiled import compiled
from core.gp.kernels import Kernel, Pairs
from core.gp.noise import NoiseFunction
from core.gp.solver import LOG_2PI, Observations, Posterior, add_to_diagonal, blocks, inverse_factor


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
        for part in blocks(len(data.x), count):
            x = data.x[part]
            features = np.zeros((size, len(x)))
            kernel.add_covariance(self._values, Pairs.grid(z, x), features[:count].ravel())
            self._whiten_in_place(features[:count], transposed=False)
            features[count:] = data.basis[:, part]
            unexplained = prior[part] - _column_products(features[:count], features[:count])
            scale = 1 / np.sqrt(np.maximum(unexplained, 0) + values[kernel.size])
            _scale_columns(features, scale)
            y = data.y[part] * scale
            gram += features @ features.T
            moment += features @ y
            misfit += float(y @ y - 2 * np.log(scale).sum())
            self._blocks.append(_Block(x, scale, y, features))

        self._gram = gram
        root, log_determinant = inverse_factor(gram.copy())
        self._covariance = root.T @ root
        self._mean = self._covariance @ moment
        misfit -= float(moment @ self._mean)
        self.log_likelihood = -0.5 * float(misfit + log_determinant + len(data.x) * LOG_2PI)

    def gradient(self) -> Floats:
        """With G = (C⁻¹ − ααᵀ) / 2 and g its diagonal, D = 2V(G − diag g) is the gradient in V.

        Over the rows of Z, the gradient in K_ZX is then L⁻ᵀD, and in H it is −L⁻ᵀ D Vᵀ L⁻¹ / 2.
        """
        count = len(self._z)
        d_kernel, d_z = np.zeros(len(self._values)), np.zeros(count)
        # DVᵀ = 2I − B − B⁻¹ − μμᵀ + V(Λ⁻¹ − 2 diag g)Vᵀ, whose last term is a cheap Gram matrix.
        outer = -(self._gram + self._covariance + np.outer(self._mean, self._mean))[:count, :count]
        add_to_diagonal(outer, 2.0)
        d_diagonals = []
        for block in self._blocks:
            solved, residual, leverage = self._solve(block)
            surprise = leverage + residual**2  # 1 − 2λg
            d_diagonals.append(0.5 * (1 - surprise) * block.scale**2)
            d_cross = solved[:count]
            weighted = _feature_gradient(
                d_cross, block.features, self._mean, residual, surprise, block.scale
            )
            outer += weighted @ weighted.T
            self._whiten_in_place(d_cross, transposed=True)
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
            _, residual, leverage = self._solve(block)
            alphas.append(residual * block.scale)
            diagonals.append((1 - leverage) * block.scale**2)
        return np.concatenate(alphas), np.concatenate(diagonals)

    def _whiten_in_place(self, block: Floats, transposed: bool) -> None:
        """Multiply by L⁻¹ or L⁻ᵀ. BLAS is column-major, so it sees both matrices transposed."""
        blas.dtrmm(1.0, self._whiten.T, block.T, side=1, trans_a=transposed, overwrite_b=True)

    def _solve(self, block: _Block) -> tuple[Floats, Floats, Floats]:
        """B⁻¹V / √λ, α √λ and the leverage 1 − λ diag(C⁻¹), for one block."""
        solved = self._covariance @ block.features
        residual = block.y - self._mean @ block.features
        return solved, residual, np.maximum(_column_products(solved, block.features), 0)

    def _pull_back(self, pairs: Pairs, weights: Floats, d_kernel: Floats) -> Floats:
        """Add the gradient of Σ weights · k to `d_kernel`; return that in each row's input."""
        slope = np.zeros(weights.shape)
        d_kernel += self._kernel.gradient(self._values, pairs, weights.ravel(), slope.ravel())
        return slope @ np.ones(len(pairs.right))


@compiled
def _column_products(a: Floats, b: Floats) -> Floats:
    products = np.zeros(a.shape[1])
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            products[j] += a[i, j] * b[i, j]
    return products


@compiled
def _scale_columns(matrix: Floats, scale: Floats) -> None:
    for i in range(matrix.shape[0]):
        for j in range(matrix.shape[1]):
            matrix[i, j] *= scale[j]


@compiled
def _feature_gradient(
    solved: Floats,
    features: Floats,
    mean: Floats,
    residual: Floats,
    surprise: Floats,
    scale: Floats,
) -> Floats:
    """Turn B⁻¹V / √λ into D = B⁻¹VΛ⁻¹ − μαᵀ − 2V diag g, in place; return V √(1/λ − 2g)."""
    rows, columns = solved.shape
    root = np.empty(columns)
    for j in range(columns):
        root[j] = np.sqrt(surprise[j])
    weighted = np.empty((rows, columns))
    for i in range(rows):
        for j in range(columns):
            feature = features[i, j]
            correction = mean[i] * residual[j] + feature * (1 - surprise[j])
            solved[i, j] = (solved[i, j] - correction) * scale[j]
            weighted[i, j] = feature * root[j]
    return weighted
