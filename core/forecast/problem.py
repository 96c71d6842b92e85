"""A series made ready for fitting: all that follows from the data and settings alone."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.forecast.closures import Closures
from core.forecast.cycles import Cycles
from core.forecast.design import Design
from core.forecast.effects import Effects, Regressors, occurrences, regressor_scales
from core.forecast.line import Line
from core.forecast.moments import Cadence, Moments
from core.forecast.outages import find_outages
from core.forecast.process import Process
from core.forecast.regression import CoefficientPrior
from core.forecast.settings import Settings
from core.forecast.special_days import SpecialDays
from core.forecast.survey import Survey
from core.forecast.transforms import NONE, Transform
from core.forecast.tuning import TUNINGS, Tuning
from core.timeline import DatedAxis, Series

_UNUSUAL = 2.0  # standard deviations of a regressor


@dataclass(frozen=True)
class Problem:
    kept: Bools  # which of the series' points are fitted: all but closures and outages
    closures: Closures
    at: Moments
    transform: Transform
    observed: Floats  # (N,) the values as the filter reads them
    may_be_unfinished: bool  # the last of them could be a total so far, such as today's
    survey: Survey
    tuning: Tuning
    effects: Effects
    design: Design
    prior: CoefficientPrior
    process: Process
    steps: Floats  # (N,) from the point before
    loadings: Floats  # (N, d)

    @classmethod
    def of(
        cls,
        series: Series,
        settings: Settings,
        regressors: Regressors,
        days: SpecialDays | None = None,
    ) -> "Problem":
        """`days` are those of a stored fit; otherwise they are looked up."""
        axis, y, cadence = series.axis, series.y, Cadence.of(series.axis)
        at, tuning = Moments.of(axis, series.x), TUNINGS[cadence]
        days = days or SpecialDays.seen_in(settings.country, settings.subdivision, at.day)
        scales = regressor_scales(regressors, len(y))
        special = days.off(at.day)  # these points have a known reason to be extreme
        for times in settings.events.values():
            special |= occurrences(axis, at, times)
        for name, (centre, spread) in scales.items():
            special |= np.abs(regressors[name] - centre) > _UNUSUAL * spread
        # Untransformed, a zero is a value like any other.
        closures = Closures() if settings.transform == NONE else Closures.of(series, special)
        kept = ~closures.at(series.x)
        if axis.dated:
            kept[kept] = ~find_outages(y[kept], special[kept])
        if not kept.all():
            at, y, special = at[kept], y[kept], special[kept]
            regressors = {name: values[kept] for name, values in regressors.items()}

        transform = Transform.choose(y, settings.transform, cadence)
        survey = Survey.of(y, at, transform, special, tuning)
        effects = Effects(
            axis,
            cadence,
            tuning,
            int(at.day[-1] - at.day[0]),
            Line.through(at.x, survey, transform) if axis.dated else None,
            Cycles.of(axis, at, survey, special),
            days,
            survey.as_sunday(at),
            settings.events,
            scales,
        )
        design, process = Design.of(effects, at, regressors), Process.on(axis, at.x, tuning)
        return cls(
            kept=kept,
            closures=closures,
            at=at,
            transform=transform,
            observed=transform.observed(y),
            may_be_unfinished=transform.nonnegative and _ends_in_a_short_period(series, at),
            survey=survey,
            tuning=tuning,
            effects=effects,
            design=design,
            prior=CoefficientPrior.of(design.blocks, survey, tuning),
            process=process,
            steps=process.steps(at.x),
            loadings=process.loadings(at.x),
        )


def _ends_in_a_short_period(series: Series, at: Moments) -> bool:
    """Of a month or less. Waiting for another quarter or year would cost more than it saves."""
    axis = series.axis
    return isinstance(axis, DatedAxis) and axis.grid.freq.months <= 1 and series.end in at.x[-1:]
