"""What a user should know was assumed or left out."""

import numpy as np

from core.arrays import Bools
from core.forecast.moments import Cadence
from core.forecast.problem import Problem
from core.timeline import Series

_FEW_POINTS = 14


def notes_on(series: Series, problem: Problem, outliers: Bools, unfinished: bool) -> list[str]:
    notes = []
    if len(series.y) < _FEW_POINTS:
        notes.append("The series is very short, so the forecast is wide and led by the priors.")
    if unfinished:
        outliers = np.append(outliers[:-1], False)
        notes.append(
            f"Set aside the last value, at {series.axis.labels(series.x[-1:])[0]}: it is so low "
            "that its period may not be over. It counts if the next value bears it out."
        )
    closed = problem.closures.at(series.x)
    if closed.any():
        notes.append(f"Took {closed.mean():.0%} of the times as closed: they are zero as a rule.")
    for which, x, what in (
        (closed & (series.y > 0), series.x, "values at closed times"),
        (~problem.kept & ~closed, series.x, "zeros as an outage"),
        (outliers, problem.at.x, "values as outliers"),
    ):
        if which.any():
            last = series.axis.labels(x[which][-1:])[0]
            notes.append(f"Set aside {which.sum():,} of the {what}, the last at {last}.")
    if problem.effects.days.country and problem.effects.cadence in (
        Cadence.MONTHLY,
        Cadence.NUMERIC,
    ):
        notes.append("Left out holidays, which need dates less than a month apart.")
    for index, block in enumerate(problem.design.blocks):
        if block.users_own:
            column = int(np.searchsorted(problem.prior.block, index))
            if not any(piece[:, column].any() for piece in problem.design.pieces):
                notes.append(f"The effect of {block.part} is unknown: it never varies in the past.")
    return notes
