"""What is learned: named parameters with their priors, and the vector that the optimiser sees."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.arrays import Floats

# A positive parameter stays within this many e-folds of its prior's centre, so nothing overflows.
_MAX_LOG_RATIO = 25.0


class Domain(Enum):
    POSITIVE = auto()  # learned as a logarithm
    REAL = auto()
    LOCATION = auto()  # a place on the x axis, held as its distance from the origin


@dataclass(frozen=True)
class Parameter:
    """One number, or one per pseudo-input, with a normal or log-normal prior about `value`."""

    name: str
    value: float | Floats
    spread: float | Floats  # the prior's standard deviation; zero fixes the parameter
    step: float | Floats  # the change that the data can just resolve; preconditions the optimiser
    domain: Domain = Domain.POSITIVE
    floor: float = 0.0  # of a positive parameter; what is learned is the excess over it


class Layout:
    """Maps free coordinates, zero at the priors' centres and in steps, to parameter values."""

    def __init__(self, parameters: Iterable[Parameter]) -> None:
        self.parameters = tuple(parameters)
        sizes = [np.size(parameter.value) for parameter in self.parameters]
        self._bounds = np.cumsum([0, *sizes])
        table = np.empty((3, self._bounds[-1]))
        for p, low, high in zip(self.parameters, self._bounds, self._bounds[1:], strict=False):
            table[0, low:high], table[1, low:high], table[2, low:high] = p.value, p.spread, p.step
        self.centre, spread, step = table
        self._positive = np.repeat([p.domain is Domain.POSITIVE for p in self.parameters], sizes)
        self._floor = np.repeat([p.floor for p in self.parameters], sizes)
        self._excess = self.centre - self._floor
        self._free = np.flatnonzero(spread)
        self._step = np.minimum(step, spread)[self._free]
        self._precision = (self._step / spread[self._free]) ** 2

    @property
    def free_count(self) -> int:
        return len(self._free)

    def values(self, coordinates: Floats) -> Floats:
        shift = np.zeros(len(self.centre))
        shift[self._free] = coordinates * self._step
        ratio = np.exp(np.minimum(np.maximum(shift, -_MAX_LOG_RATIO), _MAX_LOG_RATIO))
        return np.where(self._positive, self._floor + self._excess * ratio, self.centre + shift)

    def coordinates(self, values: Floats) -> Floats:
        shift = values - self.centre
        ratio = (values - self._floor)[self._positive] / self._excess[self._positive]
        shift[self._positive] = np.log(np.maximum(ratio, 1e-6))  # a new floor may lie above them
        return shift[self._free] / self._step

    def pull_back(self, values: Floats, gradient: Floats) -> Floats:
        """A gradient with respect to the values, as one with respect to the coordinates."""
        slope = np.where(self._positive, values - self._floor, 1.0)
        return (gradient * slope)[self._free] * self._step

    def penalty(self, coordinates: Floats) -> tuple[float, Floats]:
        """The negative log prior, up to a constant, and its gradient."""
        gradient = self._precision * coordinates
        return 0.5 * float(gradient @ coordinates), gradient

    def split(self, values: Floats) -> list[Floats]:
        """Each parameter's own values."""
        return np.split(values, self._bounds[1:-1])
