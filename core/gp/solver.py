"""What the exact and the sparse linear algebra have in common.

Both model y = Φᵀβ + f(x) + noise, where β ~ N(0, I) weighs the P basis functions of the mean.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy.linalg import lapack

from core.arrays import Floats
from core.errors import FitError

_BLOCK_CELLS = 25_600
LOG_2PI = float(np.log(2 * np.pi))
UNSUITABLE = "check that the values given for the kernel and noise suit the data, or leave them out"


def blocks(length: int, width: int) -> list[slice]:
    """Slices of `length` rows, each `width` wide, such that a few blocks fit in the cache."""
    size = max(_BLOCK_CELLS // width, 64)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


class Observations(NamedTuple):
    x: Floats  # (N,), measured from the origin
    y: Floats  # (N,), less their level
    basis: Floats  # (P, N), Φ


@dataclass(frozen=True)
class Posterior:
    """With g(x) = [k(inputs, x); φ(x)], the latent function has mean `weights` · g(x), and its
    covariance is the prior's less (`reduction` g(x))ᵀ (`reduction` g(x′))."""

    inputs: Floats  # (M,), the pseudo-inputs or, for the exact GP, the data
    weights: Floats  # (M + P,)
    reduction: Floats  # (R, M + P)


class Solver(Protocol):
    """The covariance C of the observations, factorised at one setting of the parameters."""

    log_likelihood: float

    def gradient(self) -> Floats:
        """The gradient of the negative log likelihood in the parameters."""

    def posterior(self) -> Posterior: ...

    def precision(self) -> tuple[Floats, Floats]:
        """C⁻¹y and the diagonal of C⁻¹, each (N,)."""


def upper_factor(matrix: Floats) -> Floats:
    """Lᵀ, where `matrix` = L Lᵀ. Only its lower triangle is read, and it is overwritten."""
    # LAPACK is column-major, so it takes the transpose without a copy.
    upper, failed = lapack.dpotrf(matrix.T, overwrite_a=True)
    if failed:
        raise FitError(f"the covariance is not positive definite; {UNSUITABLE}")
    return upper


def inverse_factor(matrix: Floats) -> tuple[Floats, float]:
    """L⁻¹ and the log determinant of `matrix` = L Lᵀ, which is overwritten.

    Multiplying by L⁻¹ is faster than solving with L, and jitter or noise on the diagonal keeps L
    well enough conditioned for it.
    """
    upper = upper_factor(matrix)
    log_determinant = 2 * float(np.log(upper.diagonal()).sum())
    return lapack.dtrtri(upper, overwrite_c=True)[0].T, log_determinant


def add_to_diagonal(matrix: Floats, amount: float | Floats) -> None:
    """In place, on a contiguous square matrix."""
    matrix.ravel()[:: len(matrix) + 1] += amount
