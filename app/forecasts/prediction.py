"""A predictive distribution in the form that clients get."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from app.schemas import level_name
from core.arrays import Floats
from core.backtest.scores import Distribution


def probabilities(levels: Sequence[float]) -> Floats:
    """The median, then each level's lower bound, then each level's upper bound."""
    halves = np.array(levels) / 200
    return np.concatenate([[0.5], 0.5 - halves, 0.5 + halves])


def bands(quantiles: Floats, levels: Sequence[float]) -> dict[str, Any]:
    """Name the rows of quantiles taken at `probabilities(levels)`."""
    names = [level_name(level) for level in levels]
    return {
        "median": quantiles[0],
        "lo": dict(zip(names, quantiles[1 : 1 + len(names)], strict=True)),
        "hi": dict(zip(names, quantiles[1 + len(names) :], strict=True)),
    }


def summarise(predictive: Distribution, levels: Sequence[float]) -> dict[str, Any]:
    return {"mean": predictive.mean, **bands(predictive.quantiles(probabilities(levels)), levels)}
