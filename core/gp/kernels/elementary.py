"""exp, log and sin as polynomials, accurate to about 1e-15.

A call to the C library keeps a compiled loop scalar. These are inlined, so the loop vectorises.
"""

import math

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from core.compiled import compiled

_LN2 = math.log(2)
_MANTISSA_BITS = 52
_EXPONENT_BIAS = 1023
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
# Far below anything that matters, yet products of a few such values are not slow subnormals.
_MIN_EXPONENT = -100.0


def _series(coefficients: list[float], low: float, high: float, degree: int) -> tuple[float, ...]:
    """A Taylor series economised to `degree` on [low, high], highest power first."""
    chebyshev = Polynomial(coefficients).convert(domain=[low, high], kind=Chebyshev)
    return tuple(chebyshev.cutdeg(degree).convert(kind=Polynomial).coef[::-1].tolist())


_EXP = _series([1 / math.factorial(k) for k in range(16)], -_LN2 / 2, _LN2 / 2, degree=10)
# These two are odd functions divided by their argument, as series in its square.
_ATANH = _series([1 / (2 * k + 1) for k in range(12)], 0, (3 - 8**0.5) ** 2, degree=6)
_SIN = _series(
    [(-1) ** k * math.pi ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(12)],
    0,
    0.25,
    degree=7,
)


@compiled
def _horner(coefficients: tuple[float, ...], x: float) -> float:
    total = coefficients[0]
    for coefficient in coefficients[1:]:
        total = total * x + coefficient
    return total


@compiled
def exp(x: float) -> float:
    """eˣ for x ≤ 0, as 2ⁿ eʳ with |r| ≤ ln 2 / 2."""
    x = max(x, _MIN_EXPONENT)
    n = np.rint(x / _LN2)
    # Adding 2⁵² leaves the biased n in the lowest bits, from where it is shifted into the exponent.
    bits = np.float64(n + (2.0**_MANTISSA_BITS + _EXPONENT_BIAS)).view(np.int64) << _MANTISSA_BITS
    return _horner(_EXP, x - n * _LN2) * np.int64(bits).view(np.float64)


@compiled
def log(x: float) -> float:
    """ln x for x ≥ 1, as n ln 2 + 2 atanh((m − 1) / (m + 1)) with √½ ≤ m < √2."""
    bits = np.float64(x).view(np.int64)
    n = (bits - _ROOT_HALF_BITS) >> _MANTISSA_BITS
    m = np.int64(bits - (n << _MANTISSA_BITS)).view(np.float64)
    s = (m - 1) / (m + 1)
    return np.int32(n) * _LN2 + 2 * s * _horner(_ATANH, s * s)


@compiled
def sin_pi(t: float) -> float:
    """sin πt for |t| ≤ ½."""
    return t * _horner(_SIN, t * t)
