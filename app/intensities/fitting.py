"""Fitting one user, and what is stored of the fit."""

from typing import Any

import numpy as np

from app.intensities.activity import Activity
from app.intensities.request import IntensityOptions
from app.intensities.users import grid_of, window_of
from app.jobs.records import Input, Job, Result
from app.schemas import level_name
from core import intensity
from core.arrays import Floats, PlainData
from core.intensity import Intensity, Method, Outlook, Sittings
from core.timeline import Stamps
from core.timeline.ticks import SECOND

_FEW_EVENTS = 5


def fit_seconds(method: Method, events: int) -> float:
    """A rough cost of one fit, by which jobs are cut into parts."""
    return 2.0 if method == "mcmc" else 4e-4 + 2e-6 * events


def stored_intensity(state: PlainData, *, sittings: bool) -> Intensity:
    """The rate of events, or of sittings, in a result's state."""
    return Intensity.from_plain(state["sittings" if sittings else "events"])


class Fitter:
    """Rates go into the state as knots. The result's document holds all else."""

    def __init__(self, job: Job[IntensityOptions]) -> None:
        self._options, self._window = job.options, window_of(job)
        self._grid = grid_of(self._window)
        self._horizon = None
        if job.options.h:
            ticks = self._window.extended(job.options.h).end - self._window.end
            self._horizon = ticks / SECOND / self._window.step_seconds

    def __call__(self, item: Input) -> Result:
        activity = Activity.of(item, self._window, self._options)
        events, fitted = len(activity.positions), self._fit(activity.positions)
        model = self._describe(fitted)
        fields = {"events": events, **model}
        notes = activity.notes + _caveats(fitted, events, "event")
        state = {"events": fitted.to_plain()}
        if activity.sittings is not None:
            arrivals = self._fit(activity.arrivals)
            fields["sittings"] = _describe_sittings(activity.sittings) | self._describe(arrivals)
            notes += _caveats(arrivals, len(activity.arrivals), "sitting") if events else []
            state["sittings"] = arrivals.to_plain()
        if self._horizon:
            # Its spread follows the bursts, which only the default fit holds.
            is_default = self._options.method == "auto" and not self._options.smooth
            bursty = fitted if is_default else intensity.fit(activity.positions, self._grid)
            fields["outlook"] = self._outlook(Outlook.of(bursty, self._grid, self._horizon))
            if self._horizon > self._grid.span:
                notes.append("The outlook is longer than the window, and surer than it should be.")
        return Result(fields, notes, model, state)

    def _fit(self, positions: Floats) -> Intensity:
        options = self._options
        return intensity.fit(
            positions, self._grid, options.method, options.seed, smooth=options.smooth
        )

    def _describe(self, fitted: Intensity) -> dict[str, Any]:
        if "inducing_points" not in fitted.details:
            return fitted.details
        edges = self._window.edges
        ticks = np.interp(fitted.details["inducing_points"], np.arange(len(edges)), edges)
        times = Stamps.utc((ticks / SECOND).astype(np.int64).astype("datetime64[s]"))
        return fitted.details | {"inducing_points": times.labels()}

    def _outlook(self, outlook: Outlook) -> dict[str, Any]:
        intervals = {level_name(level): outlook.interval(level) for level in self._options.level}
        return {
            "expected": outlook.mean,
            "lo": {name: lo for name, (lo, _) in intervals.items()},
            "hi": {name: hi for name, (_, hi) in intervals.items()},
            "chance_of_none": outlook.chance_of_none,
        }


def _describe_sittings(sittings: Sittings) -> dict[str, Any]:
    count = len(sittings.sizes)
    return {
        "count": count,
        "mean_events": float(sittings.sizes.mean()) if count else None,
        "most_events": int(sittings.sizes.max()) if count else None,
        "mean_minutes": float(sittings.durations.mean()) if count else None,
    }


def _caveats(fitted: Intensity, count: int, unit: str) -> list[str]:
    notes = []
    if not count:
        notes.append("No events fall in the window. The rate is zero, and hi bounds it.")
    elif count < _FEW_EVENTS:
        notes.append(f"With under {_FEW_EVENTS} {unit}s, the prior leads the rate's shape.")
    if (diagnostics := fitted.details.get("diagnostics")) and not diagnostics["converged"]:
        notes.append(
            f"The chains for the rate of {unit}s did not converge, so it is rough. "
            "Sharp bursts or very many events do this; method auto with smooth handles them."
        )
    return notes
