"""The one place that says how loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}


def compiled(function: Function) -> Function:
    """Compile on first use and cache on disk. The GIL is released, so leases are still renewed."""
    # Unless it is inlined, a callee exists in several copies whose sums are ordered differently,
    # and the process that compiled it runs another copy than one that loads it from the cache.
    jit = numba.njit(
        cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy", forceinline=True
    )
    return cast(Function, jit(function))
