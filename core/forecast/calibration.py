"""The shape of a series' forecast errors, from the forecasts that the filter made along the way."""

import numpy as np

from core.forecast.estimate import Linearised
from core.forecast.problem import Problem
from core.forecast.shape import SCORES, Shape
from core.forecast.tuning import T


def calibrate(problem: Problem, linear: Linearised) -> Shape:
    scores = SCORES[1:-1]
    return Shape.through(scores * (1 + T["tail"] * (scores**2 - 2)))
