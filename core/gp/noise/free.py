"""SPGP+HS: one free positive uncertainty for each pseudo-input (2.36)."""

from types import MappingProxyType

import numpy as np

from core.arrays import Floats
from core.gp.noise.base import NoiseFunction, PullBack
from core.gp.parameters import Domain, Parameter
from core.gp.scales import Scales


class Free(NoiseFunction):
    PER_INPUT = MappingProxyType({"h": Domain.POSITIVE})

    def parameters(self, scales: Scales, z: Floats) -> list[Parameter]:
        return [Parameter("h", np.full(len(z), 0.1 * scales.roughness), spread=3.0, step=1.5)]

    def evaluate(self, values: Floats, z: Floats) -> tuple[Floats, PullBack]:
        return values, lambda d_h: (d_h, np.zeros(len(z)))
