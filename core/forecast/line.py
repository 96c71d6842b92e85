"""A series that keeps to a straight line. The states alone would bend it, and let it level off."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.forecast.blocks import LINE, Block
from core.forecast.survey import Survey
from core.forecast.transforms import NONE, Transform

_LEAST_POINTS = 6
_LARGEST_MISFIT = 2.0  # times the noise
_LEAST_RATIO = 30.0  # of the variance along it to that around it: looser lines mostly bent later
_FLOOR = 0.1  # where a falling line levels off, as a share of the lowest value
_DOUBT = 0.01  # the variance of its coefficient, which is expected to be 1


@dataclass(frozen=True)
class Line:
    intercept: float  # this and the next two are in the transform's units
    slope: float
    floor: float
    centre: float  # on the latent scale
    transform: Transform

    @classmethod
    def through(cls, x: Floats, survey: Survey, transform: Transform) -> "Line | None":
        latent = survey.cleaned
        if len(x) < _LEAST_POINTS:
            return None
        units, centred = transform.unbend(latent), x - x.mean()
        slope = centred @ units / (centred @ centred)
        floor = -np.inf if transform.name == NONE else _FLOOR * units.min()
        line = cls(units.mean() - slope * x.mean(), slope, floor, latent.mean(), transform)
        along = line._at(x)
        misfit = np.mean((latent - line.centre - along) ** 2)
        close = misfit < _LARGEST_MISFIT * (survey.noise + survey.counting.mean())
        return line if close and along.var() > _LEAST_RATIO * misfit + 1e-12 else None

    def block(self, x: Floats) -> Block:
        return Block(LINE, self._at(x)[:, None], _DOUBT, mean=1.0, learned=False)

    def _at(self, x: Floats) -> Floats:
        units = np.maximum(self.intercept + self.slope * x, self.floor)
        return self.transform.bend(units) - self.centre
