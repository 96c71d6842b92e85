"""What every kernel offers. A kernel holds structure only: its values are passed to each call."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple

import numpy as np

from core.arrays import Floats
from core.compiled import compiled
from core.gp.parameters import Parameter
from core.gp.scales import Scales


@compiled
def _lags(rows: Floats, columns: Floats) -> Floats:
    lag = np.empty((len(rows), len(columns)))
    for i in range(len(rows)):
        for j in range(len(columns)):
            lag[i, j] = rows[i] - columns[j]
    return lag.reshape(-1)


class Pairs(NamedTuple):
    """P pairs of inputs: `left` and `right` broadcast together, and `lag` (P,) is left − right."""

    left: Floats
    right: Floats
    lag: Floats

    @classmethod
    def grid(cls, rows: Floats, columns: Floats) -> "Pairs":
        return cls(rows[:, None], columns, _lags(rows, columns))

    @classmethod
    def diagonal(cls, x: Floats) -> "Pairs":
        return cls(x, x, x - x)


class Kernel(ABC):
    name: str
    size: int  # how many values it takes

    @abstractmethod
    def parameters(self, scales: Scales) -> list[Parameter]:
        """Its parameters, in the order of `values`."""

    @abstractmethod
    def add_covariance(self, values: Floats, pairs: Pairs, out: Floats) -> None:
        """Add k(left, right) to `out` (P,)."""

    @abstractmethod
    def gradient(
        self, values: Floats, pairs: Pairs, weights: Floats, slope: Floats
    ) -> Sequence[float]:
        """The gradient of Σ weights · k in `values`. Adds weights · ∂k/∂left to `slope` (P,)."""

    def terms(self) -> list[tuple["Kernel", slice]]:
        """The parts that add up to this kernel, each with its share of `values`."""
        return [(self, slice(0, self.size))]

    def covariance(self, values: Floats, pairs: Pairs) -> Floats:
        out = np.zeros(len(pairs.lag))
        self.add_covariance(values, pairs, out)
        return out

    def matrix(self, values: Floats, rows: Floats, columns: Floats) -> Floats:
        return self.covariance(values, Pairs.grid(rows, columns)).reshape(len(rows), len(columns))


@dataclass(frozen=True)
class Leaf(Kernel):
    """A kernel with no parts. Its first parameter is its variance."""

    PARAMETERS: ClassVar[tuple[str, ...]]
    SETTINGS: ClassVar[Mapping[str, tuple[float, float]]] = {}  # never learned; allowed ranges

    name: str
    given: Mapping[str, float] = field(default_factory=dict)
    spreads: Mapping[str, float] = field(default_factory=dict)  # of the priors; zero fixes

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", len(self.PARAMETERS))

    @abstractmethod
    def defaults(self, scales: Scales) -> list[Parameter]:
        """The parameters as they are where the tree gives no values."""

    def parameters(self, scales: Scales) -> list[Parameter]:
        return [
            replace(
                default,
                name=f"{self.name}.{default.name}",
                value=self.given.get(default.name, default.value),
                spread=self.spreads.get(default.name, default.spread),
            )
            for default in self.defaults(scales)
        ]


def variance_parameter(value: float) -> Parameter:
    return Parameter("variance", value, spread=1.5, step=0.7)


def length_parameter(value: float) -> Parameter:
    return Parameter("length_scale", value, spread=1.0, step=0.4)


class Stationary(Leaf):
    """A function of the lag alone, given as two compiled loops over the lags."""

    add_loop: ClassVar[Callable[[Floats, Floats, Floats], None]]
    gradient_loop: ClassVar[Callable[[Floats, Floats, Floats, Floats], Sequence[float]]]

    def add_covariance(self, values: Floats, pairs: Pairs, out: Floats) -> None:
        type(self).add_loop(values, pairs.lag, out)

    def gradient(
        self, values: Floats, pairs: Pairs, weights: Floats, slope: Floats
    ) -> Sequence[float]:
        return type(self).gradient_loop(values, pairs.lag, weights, slope)
