"""The squared exponential kernel, c exp(−r² / 2l²) (2.24)."""

from collections.abc import Sequence

from core.arrays import Floats
from core.compiled import compiled
from core.gp.kernels.base import Stationary, length_parameter, variance_parameter
from core.gp.kernels.elementary import exp
from core.gp.parameters import Parameter
from core.gp.scales import Scales


@compiled
def _add(values: Floats, lag: Floats, out: Floats) -> None:
    variance, rate = values[0], 1 / values[1] ** 2
    for i in range(len(lag)):
        out[i] += variance * exp(-0.5 * rate * lag[i] ** 2)


@compiled
def _gradient(values: Floats, lag: Floats, weights: Floats, slope: Floats) -> Sequence[float]:
    variance, length = values[0], values[1]
    rate = 1 / length**2
    d_variance = d_length = 0.0
    for i in range(len(lag)):
        square = rate * lag[i] ** 2
        weighted = weights[i] * exp(-0.5 * square)
        d_variance += weighted
        d_length += weighted * square
        slope[i] -= variance * weighted * rate * lag[i]
    return d_variance, d_length * variance / length


class SquaredExponential(Stationary):
    PARAMETERS = ("variance", "length_scale")
    add_loop = _add
    gradient_loop = _gradient

    def defaults(self, scales: Scales) -> list[Parameter]:
        return [variance_parameter(scales.variance), length_parameter(scales.span / 8)]
