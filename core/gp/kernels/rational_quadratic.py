"""The rational quadratic kernel, c (1 + r² / 2αl²)^−α (2.25)."""

from collections.abc import Sequence

from core.arrays import Floats
from core.compiled import compiled
from core.gp.kernels.base import Stationary, length_parameter, variance_parameter
from core.gp.kernels.elementary import exp, log
from core.gp.parameters import Parameter
from core.gp.scales import Scales


@compiled
def _add(values: Floats, lag: Floats, out: Floats) -> None:
    variance, length, alpha = values[0], values[1], values[2]
    rate = 1 / (2 * alpha * length**2)
    for i in range(len(lag)):
        out[i] += variance * exp(-alpha * log(1 + rate * lag[i] ** 2))


@compiled
def _gradient(values: Floats, lag: Floats, weights: Floats, slope: Floats) -> Sequence[float]:
    variance, length, alpha = values[0], values[1], values[2]
    rate = 1 / (2 * alpha * length**2)
    d_variance = d_length = d_alpha = 0.0
    for i in range(len(lag)):
        square = rate * lag[i] ** 2
        log_base = log(1 + square)
        weighted = weights[i] * exp(-alpha * log_base)
        damped = weighted / (1 + square)
        d_variance += weighted
        d_length += damped * square
        d_alpha += damped * square - weighted * log_base
        slope[i] -= 2 * alpha * variance * damped * rate * lag[i]
    return d_variance, d_length * 2 * alpha * variance / length, d_alpha * variance


class RationalQuadratic(Stationary):
    PARAMETERS = ("variance", "length_scale", "alpha")
    add_loop = _add
    gradient_loop = _gradient

    def defaults(self, scales: Scales) -> list[Parameter]:
        return [
            variance_parameter(scales.variance),
            length_parameter(scales.span / 8),
            Parameter("alpha", 1.0, spread=1.0, step=0.8),
        ]
