"""Shapes in a few dozen coordinates instead of one for each step.

The basis is orthonormal, so for a direction within it zᵀv is exact: searching among the coordinates
lowers the true objective.
"""

import numpy as np

from core.arrays import Floats
from core.cluster.measure import Measure, Rows, squared_lengths, unit_rows
from core.errors import DataError

MAX_DIMENSIONS = 200
SAME_SHAPE = 1e-10  # a distance that is only rounding error
_LOSS = 0.05  # the most that any shape loses, as a share of how much the shapes differ


def embed(measure: Measure, series: Rows) -> tuple[Floats, Floats]:
    """Each shape's coordinates (N, r) and their basis (r, D), in one pass over the series.

    The basis grows whenever a block holds shapes that it misses, so a rare shape is kept too.
    """
    basis = np.empty((0, measure.steps))
    blocks = []
    tolerance = SAME_SHAPE
    for rows, shapes in measure.shapes(series):
        if not len(basis):
            tolerance = max(_LOSS * _variation(shapes), SAME_SHAPE)
        coordinates = shapes @ basis.T
        missed = squared_lengths(shapes) - squared_lengths(coordinates) > tolerance
        if missed.any() and len(basis) < MAX_DIMENSIONS:
            remainders = shapes[missed] - coordinates[missed] @ basis
            basis = np.vstack([basis, _principal_axes(remainders, tolerance)])[:MAX_DIMENSIONS]
            coordinates = shapes @ basis.T
        blocks.append((rows, coordinates))
    if not len(basis):
        raise DataError(
            "There is nothing to cluster: every series is zero, or cancels out within sigma."
        )

    points = np.zeros((len(series), len(basis)))
    while blocks:  # each is freed once it is copied
        rows, coordinates = blocks.pop()
        points[rows, : coordinates.shape[1]] = coordinates
    return points, basis


def _variation(shapes: Floats) -> float:
    """The mean distance of shapes (n, D) from their average, mirror images taken as alike."""
    signs = np.copysign(1, shapes @ shapes[squared_lengths(shapes).argmax()])
    average = unit_rows(signs[None] @ shapes)[0]
    return float(np.mean(squared_lengths(shapes) - (shapes @ average) ** 2))


def _principal_axes(vectors: Floats, tolerance: float) -> Floats:
    """The fewest leading axes that leave no vector a squared remainder above the tolerance."""
    left, lengths, axes = np.linalg.svd(vectors, full_matrices=False)
    remainders = np.cumsum(((left * lengths) ** 2)[:, ::-1], axis=1)
    return axes[: np.count_nonzero(remainders.max(axis=0) > tolerance)]
