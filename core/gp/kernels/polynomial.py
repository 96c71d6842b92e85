"""The constant kernel, c, and the linear one, c x x′ with x measured from the origin."""

from collections.abc import Sequence

from core.arrays import Floats
from core.gp.kernels.base import Leaf, Pairs, variance_parameter
from core.gp.parameters import Parameter
from core.gp.scales import Scales


class Constant(Leaf):
    PARAMETERS = ("variance",)

    def defaults(self, scales: Scales) -> list[Parameter]:
        return [variance_parameter(scales.variance)]

    def add_covariance(self, values: Floats, pairs: Pairs, out: Floats) -> None:
        out += values[0]

    def gradient(
        self, values: Floats, pairs: Pairs, weights: Floats, slope: Floats
    ) -> Sequence[float]:
        return (float(weights.sum()),)


class Linear(Leaf):
    PARAMETERS = ("variance",)

    def defaults(self, scales: Scales) -> list[Parameter]:
        return [variance_parameter(scales.variance / scales.span**2)]

    def add_covariance(self, values: Floats, pairs: Pairs, out: Floats) -> None:
        out += (values[0] * pairs.left * pairs.right).ravel()

    def gradient(
        self, values: Floats, pairs: Pairs, weights: Floats, slope: Floats
    ) -> Sequence[float]:
        weighted = weights.reshape(-1, len(pairs.right)) * pairs.right
        slope += values[0] * weighted.ravel()
        return (float((weighted * pairs.left).sum()),)
