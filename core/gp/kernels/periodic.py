"""The periodic kernel, c exp(−2 sin²(πr / p) / s²): the second factor of (2.28)."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.compiled import compiled
from core.gp.kernels.base import Stationary, variance_parameter
from core.gp.kernels.elementary import exp, sin_pi
from core.gp.parameters import Parameter
from core.gp.scales import Scales


@compiled
def _add(values: Floats, lag: Floats, out: Floats) -> None:
    variance, frequency, rate = values[0], 1 / values[1], 2 / values[2] ** 2
    for i in range(len(lag)):
        cycles = lag[i] * frequency
        out[i] += variance * exp(-rate * sin_pi(cycles - np.rint(cycles)) ** 2)


@compiled
def _gradient(values: Floats, lag: Floats, weights: Floats, slope: Floats) -> Sequence[float]:
    variance, frequency, smoothness = values[0], 1 / values[1], values[2]
    rate = 2 / smoothness**2
    gain = 2 * np.pi * variance * rate * frequency
    d_variance = d_period = d_smoothness = 0.0
    for i in range(len(lag)):
        cycles = lag[i] * frequency
        phase = cycles - np.rint(cycles)
        sine, cosine = sin_pi(phase), sin_pi(0.5 - abs(phase))
        weighted = weights[i] * exp(-rate * sine**2)
        d_lag = -gain * weighted * sine * cosine
        d_variance += weighted
        d_period -= d_lag * cycles
        d_smoothness += weighted * sine**2
        slope[i] += d_lag
    return d_variance, d_period, d_smoothness * 2 * variance * rate / smoothness


class Periodic(Stationary):
    PARAMETERS = ("variance", "period", "smoothness")
    add_loop = _add
    gradient_loop = _gradient

    def defaults(self, scales: Scales) -> list[Parameter]:
        period = self.given.get("period", scales.period or scales.span / 4)
        cycles = max(scales.span / period, 1.0)
        return [
            variance_parameter(scales.variance),
            Parameter("period", period, spread=0.2, step=0.03 / cycles),
            Parameter("smoothness", 1.0, spread=0.7, step=0.2),
        ]
