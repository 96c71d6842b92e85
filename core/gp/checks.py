"""Checks on the JSON values that users send as options."""

from collections.abc import Collection, Mapping
from typing import Any

from core.errors import DataError

# Sizes whose squares and products stay finite.
POSITIVE = (1e-100, 1e100)
REAL = (-1e100, 1e100)


def check_fields(node: Mapping[str, Any], known: Collection[str], place: str) -> None:
    for key in node:
        if key not in known:
            raise DataError(f"{place}.{key}: unknown field; use {', '.join(known)}")


def read_number(value: Any, place: str, bounds: tuple[float, float]) -> float:
    low, high = bounds
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise DataError(f"{place}: expected a number from {low:g} to {high:g}")
    return float(value)
