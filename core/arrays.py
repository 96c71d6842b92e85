"""Names for the array types that the mathematics passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Times = NDArray[np.datetime64]

# What may be stored: text keys over numbers, text, None, arrays, and lists and dicts of these.
PlainData = dict[str, Any]
