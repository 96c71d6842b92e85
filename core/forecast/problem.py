"""A series made ready for fitting: all that follows from the data and settings alone."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats
from core.forecast.design import Design
from core.forecast.effects import Effects, Regressors
from core.forecast.moments import Moments
from core.forecast.outages import find_outages
from core.forecast.process import Process
from core.forecast.regression import CoefficientPrior
from core.forecast.settings import Settings
from core.forecast.special_days import SpecialDays
from core.forecast.survey import Survey, survey
from core.forecast.transforms import Transform
from core.timeline import Series


@dataclass(frozen=True)
class Problem:
    kept: Bools  # which of the series' points are fitted: all but outages
    at: Moments
    steps: Floats  # (N,) from the point before
    transform: Transform
    latent: Floats  # (N,) the values on the scale where parts add up
    observed: Floats  # (N,) as the filter reads them
    survey: Survey
    effects: Effects
    design: Design
    prior: CoefficientPrior
    process: Process

    @classmethod
    def of(cls, series: Series, settings: Settings, regressors: Regressors) -> "Problem":
        axis, y = series.axis, series.y
        at = Moments.of(axis, series.x)
        days = SpecialDays.seen_in(settings.country, settings.subdivision, at.day)
        kept = np.ones(len(y), bool)
        if axis.dated and not settings.events and not regressors:  # either may explain the zeros
            kept = ~find_outages(y, days.off(at.day))
        if not kept.all():
            at, y = at[kept], y[kept]
        transform = Transform.choose(y, settings.transform, axis.dated)
        latent = transform.latent(y)
        first_look = survey(latent, at, transform.counted)
        effects = Effects.of(axis, at, days, first_look, settings.events, regressors)
        design = Design.of(effects, at, regressors)
        process = Process.on(axis, at.x)
        return cls(
            kept,
            at,
            process.steps(at.x),
            transform,
            latent,
            transform.observed(y),
            first_look,
            effects,
            design,
            CoefficientPrior.of(design.blocks, first_look.noise, float(np.median(latent))),
            process,
        )
