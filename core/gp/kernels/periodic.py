"""The periodic kernel, c exp(−2 sin²(πr / p) / s²), and its product (2.28) with exp(−r² / 2l²)."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from core.arrays import Floats
from core.compiled import compiled
from core.gp.kernels.base import Pairs, Stationary, length_parameter, variance_parameter
from core.gp.kernels.elementary import exp, sin_pi
from core.gp.parameters import Parameter
from core.gp.scales import Scales


@compiled
def _add(values: Floats, lag: Floats, out: Floats) -> None:
    variance, frequency, rate = values[0], 1 / values[1], 2 / values[2] ** 2
    decay = 0.5 / values[3] ** 2 if len(values) > 3 else 0.0
    for i in range(len(lag)):
        cycles = lag[i] * frequency
        sine = sin_pi(cycles - np.rint(cycles))
        out[i] += variance * exp(-rate * sine**2 - decay * lag[i] ** 2)


@compiled
def _gradient(values: Floats, lag: Floats, weights: Floats, slope: Floats) -> Sequence[float]:
    variance, frequency, smoothness = values[0], 1 / values[1], values[2]
    length = values[3] if len(values) > 3 else np.inf
    rate, decay = 2 / smoothness**2, 0.5 / length**2
    gain = 2 * np.pi * rate * frequency
    d_variance = d_period = d_smoothness = d_length = 0.0
    for i in range(len(lag)):
        cycles = lag[i] * frequency
        phase = cycles - np.rint(cycles)
        sine, cosine = sin_pi(phase), sin_pi(0.5 - abs(phase))
        weighted = weights[i] * exp(-rate * sine**2 - decay * lag[i] ** 2)
        turning = gain * weighted * sine * cosine
        d_variance += weighted
        d_period += turning * cycles
        d_smoothness += weighted * sine**2
        d_length += weighted * lag[i] ** 2
        slope[i] -= variance * (turning + 2 * decay * weighted * lag[i])
    return (
        d_variance,
        d_period * variance,
        d_smoothness * 2 * variance * rate / smoothness,
        d_length * 2 * variance * decay / length,
    )


class Periodic(Stationary):
    PARAMETERS: ClassVar[tuple[str, ...]] = ("variance", "period", "smoothness")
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

    def gradient(
        self, values: Floats, pairs: Pairs, weights: Floats, slope: Floats
    ) -> Sequence[float]:
        return super().gradient(values, pairs, weights, slope)[: self.size]


class LocallyPeriodic(Periodic):
    """A pattern that changes over `length_scale`. As one kernel it needs only one exponential."""

    PARAMETERS = (*Periodic.PARAMETERS, "length_scale")

    def defaults(self, scales: Scales) -> list[Parameter]:
        return [*super().defaults(scales), length_parameter(2 * scales.span)]
