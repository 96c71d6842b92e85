"""SPGP+SIN-HS: h = c (1 + sin(2πωz + φ)) / 2. This is (2.38), shifted so that h ≥ 0."""

from types import MappingProxyType

import numpy as np

from core.arrays import Floats
from core.gp.noise.base import NoiseFunction, PullBack
from core.gp.parameters import Domain, Parameter
from core.gp.scales import Scales


class Sine(NoiseFunction):
    SHARED = MappingProxyType(
        {"amplitude": Domain.POSITIVE, "frequency": Domain.POSITIVE, "phase": Domain.REAL}
    )

    def parameters(self, scales: Scales, z: Floats) -> list[Parameter]:
        period = scales.period or scales.span
        cycles = scales.span / period
        return [
            Parameter("amplitude", 0.2 * scales.roughness, spread=2.0, step=1.0),
            Parameter("frequency", 1 / period, spread=0.5 / cycles, step=0.1 / cycles),
            Parameter("phase", -np.pi / 2, spread=np.pi, step=0.7, domain=Domain.REAL),
        ]

    def evaluate(self, values: Floats, z: Floats) -> tuple[Floats, PullBack]:
        amplitude, frequency, phase = values.tolist()
        angle = 2 * np.pi * frequency * z + phase
        wave = 0.5 + 0.5 * np.sin(angle)

        def pull_back(d_h: Floats) -> tuple[Floats, Floats]:
            d_angle = 0.5 * amplitude * d_h * np.cos(angle)
            d_values = np.array([d_h @ wave, 2 * np.pi * (d_angle @ z), d_angle.sum()])
            return d_values, 2 * np.pi * frequency * d_angle

        return amplitude * wave, pull_back
