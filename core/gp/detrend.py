"""Taking a polynomial out of a series."""

import numpy as np
from numpy.polynomial.legendre import legvander

from core.arrays import Floats


def without_polynomial(x: Floats, y: Floats, degree: int) -> Floats:
    """What the least-squares polynomial leaves of y."""
    left = y - y.mean()
    if degree == 0 or x[0] == x[-1]:
        return left
    basis = legvander(2 * (x - x[0]) / (x[-1] - x[0]) - 1, degree)
    return left - basis @ np.linalg.lstsq(basis, left, rcond=None)[0]
