"""SPGP+RBFSIN-HS: the shifted sine times exp(−(z − μ)² / 2l²), with a centre μ each (2.39)."""

from types import MappingProxyType

import numpy as np

from core.arrays import Floats
from core.gp.noise.base import PullBack
from core.gp.noise.sine import Sine
from core.gp.parameters import Domain, Parameter
from core.gp.scales import Scales


class RbfSine(Sine):
    """Its `amplitude` is the c² of (2.39), so that it means what the plain sine's does."""

    SHARED = MappingProxyType({**Sine.SHARED, "length_scale": Domain.POSITIVE})
    PER_INPUT = MappingProxyType({"centres": Domain.LOCATION})

    def parameters(self, scales: Scales, z: Floats) -> list[Parameter]:
        length = scales.span / len(z)
        return [
            *super().parameters(scales, z),
            Parameter("length_scale", length, spread=0.5, step=0.3),
            # One length scale away, where the bump is steepest; at z itself no gradient moves them.
            Parameter("centres", z + length, 1.5 * length, 0.7 * length, Domain.LOCATION),
        ]

    def evaluate(self, values: Floats, z: Floats) -> tuple[Floats, PullBack]:
        wave, pull_back_wave = super().evaluate(values[:3], z)
        length, centres = values[3], values[4:]
        distance = (z - centres) / length
        bump = np.exp(-0.5 * distance**2)
        h = wave * bump

        def pull_back(d_h: Floats) -> tuple[Floats, Floats]:
            d_wave_values, d_z = pull_back_wave(d_h * bump)
            d_centres = d_h * h * distance / length
            d_values = np.concatenate([d_wave_values, [d_centres @ distance], d_centres])
            return d_values, d_z - d_centres

        return h, pull_back
