"""Every kind of job. Each is imported when first needed, so that a process starts quickly."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

from app.jobs.kind import Kind

# By name and action. The routes of a kind are in the module `app.{name}.routes`.
_KINDS = {
    ("forecasts", ""): "app.forecasts.kind:Forecasts",
    ("forecasts", "update"): "app.forecasts.update:Update",
    ("backtests", ""): "app.backtests.kind:Backtests",
    ("intensities", ""): "app.intensities.kind:Intensities",
    ("clusterings", ""): "app.clusterings.kind:Clusterings",
    ("clusterings", "assign"): "app.clusterings.assign:Assign",
}

KIND_NAMES = [name for name, action in _KINDS if not action]


@cache
def kind_of(name: str, action: str = "") -> Kind[Any]:
    return resolve_name(_KINDS[name, action])()
