"""Going on from an earlier fit, when the series has changed little since its design was made."""

import numpy as np

from core.arrays import Floats
from core.gp.design import Design
from core.gp.learning import Search
from core.gp.options import AUTO_MEAN, Options
from core.gp.parameters import Domain, Layout
from core.gp.priors import model_parameters
from core.gp.result import Fit, restore
from core.gp.scales import Scales

_BUDGET = 8
_MAX_GROWTH = 1.25  # of the number of points and of the span
_MAX_VARIANCE_RATIO = 2.0


def resume(x: Floats, y: Floats, models: list[str], options: Options) -> Fit | None:
    """The updated fit, or None if the series or the request needs a fresh one."""
    if options.start is None:
        return None
    earlier = restore(x, y, options.start)
    design, data, estimate = earlier.design, earlier.data, earlier.estimate
    same_request = (
        estimate.model in models
        and options.mean in (AUTO_MEAN, design.mean)
        and options.kernel in (None, design.tree)
        and options.pseudo_inputs in (None, estimate.count)
    )
    if not same_request or not _still_describes(design, x, y):
        return None

    # In a time series the pseudo-inputs keep their ages, so they move on with its end.
    advance = data.x[-1] - options.start["end"] if design.forecasting else 0.0
    z = estimate.values[len(estimate.values) - estimate.count :] + advance
    layout = Layout(model_parameters(design, estimate.model, z, options.noise or {}))
    start = estimate.values.copy()
    for parameter, values in zip(layout.parameters, layout.split(start), strict=True):
        if parameter.domain is Domain.LOCATION:
            values += advance
    updated = Search(design, data, estimate.model, layout, estimate.count, _BUDGET).run(start)
    return Fit(design, data, updated, [updated.summary()])


def _still_describes(design: Design, x: Floats, y: Floats) -> bool:
    old, new = design.scales, Scales.of(x, y)
    reach = max(x[-1] - design.origin, design.origin + old.span - x[0], new.span)
    return bool(
        abs(np.log(new.count / old.count)) < np.log(_MAX_GROWTH)
        and reach < _MAX_GROWTH * old.span
        and abs(np.log(new.variance / old.variance)) < np.log(_MAX_VARIANCE_RATIO)
        and (new.level - old.level) ** 2 < old.variance
    )
