"""The Matérn kernels (2.26), in s = √(2ν) |r| / l. ν = ½ is Ornstein-Uhlenbeck (2.27)."""

from collections.abc import Sequence
from types import MappingProxyType

import numpy as np
from scipy import special

from core.arrays import Floats
from core.compiled import compiled
from core.gp.kernels.base import Leaf, Pairs, length_parameter, variance_parameter
from core.gp.kernels.elementary import exp
from core.gp.parameters import Parameter
from core.gp.scales import Scales

_DEFAULT_NU = 1.5
# At these ν the kernel is c (1 + a s + b s²) exp(−s), with (a, b) as listed.
_CLOSED_FORMS = {0.5: (0.0, 0.0), 1.5: (1.0, 0.0), 2.5: (1.0, 1 / 3)}
_MIN_DISTANCE = 1e-10  # the Bessel function overflows towards zero


@compiled
def _add(variance: float, rate: float, a: float, b: float, lag: Floats, out: Floats) -> None:
    for i in range(len(lag)):
        s = rate * abs(lag[i])
        out[i] += variance * (1 + s * (a + b * s)) * exp(-s)


@compiled
def _gradient(
    variance: float, rate: float, a: float, b: float, lag: Floats, weights: Floats, slope: Floats
) -> tuple[float, float]:
    d_variance = d_log_length = 0.0
    for i in range(len(lag)):
        s = rate * abs(lag[i])
        weighted = weights[i] * exp(-s)
        polynomial = 1 + s * (a + b * s)
        decline = variance * weighted * (polynomial - a - 2 * b * s)
        d_variance += weighted * polynomial
        d_log_length += decline * s
        slope[i] -= decline * rate * np.sign(lag[i])
    return d_variance, d_log_length


def _bessel_form(nu: float, order: float, s: Floats) -> Floats:
    """2^(1−ν) s^ν K_order(s) / Γ(ν): the correlation at order ν, minus its slope at ν − 1."""
    s = np.clip(s, _MIN_DISTANCE, 1e3)
    return 2 ** (1 - nu) / special.gamma(nu) * s**nu * special.kv(order, s)


def _correlation(nu: float, s: Floats) -> Floats:
    return np.where(s > 0, _bessel_form(nu, nu, s), 1.0)


class Matern(Leaf):
    PARAMETERS = ("variance", "length_scale")
    SETTINGS = MappingProxyType({"nu": (0.1, 20.0)})

    @property
    def nu(self) -> float:
        return self.given.get("nu", _DEFAULT_NU)

    def defaults(self, scales: Scales) -> list[Parameter]:
        return [variance_parameter(scales.variance), length_parameter(scales.span / 5)]

    def add_covariance(self, values: Floats, pairs: Pairs, out: Floats) -> None:
        variance, length = values.tolist()
        rate = (2 * self.nu) ** 0.5 / length
        if form := _CLOSED_FORMS.get(self.nu):
            _add(variance, rate, *form, pairs.lag, out)
        else:
            out += variance * _correlation(self.nu, rate * np.abs(pairs.lag))

    def gradient(
        self, values: Floats, pairs: Pairs, weights: Floats, slope: Floats
    ) -> Sequence[float]:
        variance, length = values.tolist()
        rate = (2 * self.nu) ** 0.5 / length
        if form := _CLOSED_FORMS.get(self.nu):
            d_variance, d_log_length = _gradient(variance, rate, *form, pairs.lag, weights, slope)
            return d_variance, d_log_length / length
        s = rate * np.abs(pairs.lag)
        decline = variance * weights * _bessel_form(self.nu, self.nu - 1, s)
        slope -= decline * rate * np.sign(pairs.lag)
        return float(weights @ _correlation(self.nu, s)), float(decline @ s) / length


class OrnsteinUhlenbeck(Matern):
    SETTINGS = MappingProxyType({})

    @property
    def nu(self) -> float:
        return 0.5
