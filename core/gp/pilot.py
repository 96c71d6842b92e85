"""A quick first fit, which settles the design and gives every candidate model its start."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.errors import DataError
from core.gp.design import Design
from core.gp.learning import Estimate, Search
from core.gp.options import EXACT, Options
from core.gp.parameters import Layout
from core.gp.placement import place_evenly, place_recent, series_count
from core.gp.priors import model_parameters
from core.gp.proposals import propose

_BUDGET = 20  # evaluations
_EXACT_POINTS = 300  # the exact pilot sees the data thinned to this many points
_MAX_VARIANCE_RATIO = 1e8  # beyond it, rounding errors in the kernel outweigh the jitter
_NO_INPUTS = np.zeros(0)


class Pilot(NamedTuple):
    design: Design
    values: Floats  # the kernel's
    z: Floats


def run_pilot(x: Floats, y: Floats, options: Options) -> Pilot:
    designs, count = propose(x, y, options), options.pseudo_inputs
    design = designs[0]
    _check_variance(design)
    if len(designs) > 1 or not design.forecasting:
        fits = [(design, _fit_thinned(design, x, y)) for design in designs]
        design, estimate = min(fits, key=lambda fit: fit[1].aic)
        if not design.forecasting:
            z = place_evenly(design, estimate.values, x - design.origin, count)
            return Pilot(design, estimate.values[:-1], z)
    return _pilot_series(design, x, y, count or series_count(design.scales))


def _check_variance(design: Design) -> None:
    values = Layout(design.kernel.parameters(design.scales)).centre
    end = np.array([design.scales.span])  # where a linear kernel is largest
    with np.errstate(over="ignore"):
        ratio = design.kernel.matrix(values, end, end).item() / design.scales.variance
    if not ratio < _MAX_VARIANCE_RATIO:
        raise DataError(
            f"the kernel's variance is {ratio:.3g} times that of y; give variances in the squared "
            "units of y, or leave them out"
        )


def _fit_thinned(design: Design, x: Floats, y: Floats) -> Estimate:
    kept = np.linspace(0, len(x) - 1, min(len(x), _EXACT_POINTS)).round().astype(np.int64)
    layout = Layout(model_parameters(design, EXACT, _NO_INPUTS, {}))
    data = design.observations(x[kept], y[kept])
    return Search(design, data, EXACT, layout, 0, _BUDGET).run(layout.centre)


def _pilot_series(design: Design, x: Floats, y: Floats, count: int) -> Pilot:
    """The plain SPGP with its pseudo-inputs held still, which converges in a few steps."""
    data = design.observations(x, y)
    z = place_recent(design, Layout(design.kernel.parameters(design.scales)).centre, data.x, count)
    *others, pseudo_inputs = model_parameters(design, "spgp", z, {})
    layout = Layout([*others, replace(pseudo_inputs, spread=0.0)])
    values = Search(design, data, "spgp", layout, len(z), _BUDGET).run(layout.centre).values
    return Pilot(design, values[: design.kernel.size], z)
