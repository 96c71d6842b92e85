"""exp, log and sin as polynomials, accurate to about 1e-15.

A call to the C library keeps a compiled loop scalar. These are inlined, so the loop vectorises.
"""

import math

import numpy as np

from core.compiled import compiled

_LN2 = math.log(2)
_MANTISSA_BITS = 52
_EXPONENT_BIAS = 1023
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
# Far below anything that matters, yet products of a few such values are not slow subnormals.
_MIN_EXPONENT = -100.0

# Taylor coefficients, highest power first.
_EXP = tuple(1 / math.factorial(k) for k in range(12, -1, -1))
_ATANH = tuple(1 / k for k in range(19, 0, -2))
_SIN = tuple((-1) ** (k // 2) * math.pi**k / math.factorial(k) for k in range(19, 0, -2))


@compiled
def exp(x: float) -> float:
    """eˣ for x ≤ 0, as 2ⁿ eʳ with |r| ≤ ln 2 / 2."""
    x = max(x, _MIN_EXPONENT)
    n = np.rint(x / _LN2)
    r = x - n * _LN2
    total = 0.0
    for coefficient in _EXP:
        total = total * r + coefficient
    bits = (np.int64(np.int32(n)) + _EXPONENT_BIAS) << _MANTISSA_BITS
    return total * np.int64(bits).view(np.float64)


@compiled
def log(x: float) -> float:
    """ln x for x ≥ 1, as n ln 2 + 2 atanh((m − 1) / (m + 1)) with √½ ≤ m < √2."""
    bits = np.float64(x).view(np.int64)
    n = (bits - _ROOT_HALF_BITS) >> _MANTISSA_BITS
    m = np.int64(bits - (n << _MANTISSA_BITS)).view(np.float64)
    s = (m - 1) / (m + 1)
    square = s * s
    total = 0.0
    for coefficient in _ATANH:
        total = total * square + coefficient
    return np.int32(n) * _LN2 + 2 * s * total


@compiled
def sin_pi(t: float) -> float:
    """sin πt for |t| ≤ ½."""
    square = t * t
    total = 0.0
    for coefficient in _SIN:
        total = total * square + coefficient
    return t * total
