"""Sums and products of kernels."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, pairwise
from operator import imul

import numpy as np

from core.arrays import Floats
from core.gp.kernels.base import Kernel, Leaf, Pairs
from core.gp.parameters import Parameter
from core.gp.scales import Scales


class Composite(Kernel):
    def __init__(self, name: str, parts: Sequence[Kernel]) -> None:
        bounds = list(accumulate((part.size for part in parts), initial=0))
        self.name = name
        self.size = bounds[-1]
        self.parts = [
            (part, slice(*ends)) for part, ends in zip(parts, pairwise(bounds), strict=True)
        ]


class Sum(Composite):
    def parameters(self, scales: Scales) -> list[Parameter]:
        share = replace(scales, variance=scales.variance / len(self.parts))
        return [parameter for part, _ in self.parts for parameter in part.parameters(share)]

    def terms(self) -> list[tuple[Kernel, slice]]:
        return self.parts

    def add_covariance(self, values: Floats, pairs: Pairs, out: Floats) -> None:
        for part, own in self.parts:
            part.add_covariance(values[own], pairs, out)

    def gradient(
        self, values: Floats, pairs: Pairs, weights: Floats, slope: Floats
    ) -> Sequence[float]:
        gradient: list[float] = []
        for part, own in self.parts:
            gradient += part.gradient(values[own], pairs, weights, slope)
        return gradient


class Product(Composite):
    """The first factor carries the units of y; the others only modulate it."""

    def parameters(self, scales: Scales) -> list[Parameter]:
        (first, _), *others = self.parts
        parameters = first.parameters(scales)
        for part, _ in others:
            variance, *rest = part.parameters(replace(scales, variance=1.0))
            if isinstance(part, Leaf):  # its variance would only rescale the first factor's
                variance = replace(variance, spread=0.0)
            parameters += [variance, *rest]
        return parameters

    def add_covariance(self, values: Floats, pairs: Pairs, out: Floats) -> None:
        out += reduce(imul, self._factors(values, pairs))

    def gradient(
        self, values: Floats, pairs: Pairs, weights: Floats, slope: Floats
    ) -> Sequence[float]:
        factors = self._factors(values, pairs)
        gradient: list[float] = []
        for i, (part, own) in enumerate(self.parts):
            scaled = reduce(np.multiply, factors[:i] + factors[i + 1 :], weights)
            gradient += part.gradient(values[own], pairs, scaled, slope)
        return gradient

    def _factors(self, values: Floats, pairs: Pairs) -> list[Floats]:
        return [part.covariance(values[own], pairs) for part, own in self.parts]
