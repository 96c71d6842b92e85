"""The uncertainty h of the pseudo-inputs, which makes H = K_ZZ + diag(h) (2.36, 2.37)."""

from collections.abc import Callable, Mapping
from typing import ClassVar

import numpy as np

from core.arrays import Floats
from core.gp.parameters import Domain, Parameter
from core.gp.scales import Scales

# Takes a gradient in h (M,) to the gradients in the function's values and in z (M,).
PullBack = Callable[[Floats], tuple[Floats, Floats]]


class NoiseFunction:
    """No uncertainty at all, which is the plain SPGP. Subclasses add some."""

    SHARED: ClassVar[Mapping[str, Domain]] = {}  # parameters that are one number
    PER_INPUT: ClassVar[Mapping[str, Domain]] = {}  # those with a number for each pseudo-input

    def parameters(self, scales: Scales, z: Floats) -> list[Parameter]:
        """Its parameters, in the order of `values`."""
        return []

    def evaluate(self, values: Floats, z: Floats) -> tuple[Floats, PullBack]:
        zeros = np.zeros(len(z))
        return zeros, lambda _: (values, zeros)
