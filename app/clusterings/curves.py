"""The first stage: each user or series becomes a curve, one value for each step of the grid."""

from collections.abc import Callable
from typing import Any

import numpy as np

from app.clusterings.request import StoredOptions
from app.intensities.activity import Activity
from app.intensities.users import grid_of, window_of
from app.jobs.records import Input, Job, Result
from core import intensity
from core.arrays import Floats
from core.cluster.measure import scaled_to_peak
from core.errors import DataError
from core.intensity import Grid, Intensity

UNPLACED = {"cluster": None, "distance": None}

CurveMaker = Callable[[Input], Result]


def with_curve(curve: Floats, notes: list[str], **fields: Any) -> Result:
    """A result that waits for its cluster. The curve is kept only until it has one."""
    state = {"curve": scaled_to_peak(curve[None])[0].astype(np.float32)}
    return Result(UNPLACED | fields, notes, state=state)


def left_out(reason: str, notes: list[str], **fields: Any) -> Result:
    return Result(UNPLACED | fields, [*notes, f"Not placed in a cluster: {reason}."])


def of_users(job: Job[StoredOptions]) -> CurveMaker:
    window = window_of(job)
    grid = grid_of(window)

    def fit(item: Input) -> Result:
        activity = Activity.of(item, window, job.options)
        events = len(activity.positions)
        return _too_quiet(events, activity.notes, job.options) or with_curve(
            _pace(intensity.fit(activity.arrivals, grid), grid), activity.notes, events=events
        )

    return fit


def of_intensities(job: Job[StoredOptions]) -> CurveMaker:
    grid = grid_of(window_of(job))

    def restore(item: Input) -> Result:
        if "error" in item.data:
            raise DataError(f"The intensities job has no rate for this user: {item.data['error']}")
        notes = item.data["notes"]
        return _too_quiet(item.size, notes, job.options) or with_curve(
            _pace(Intensity.from_plain(item.data["fit"]), grid), notes, events=item.size
        )

    return restore


def _pace(fitted: Intensity, grid: Grid) -> Floats:
    """Per unit of time, so that February or a last step that is cut short is no lull."""
    return fitted.rate(grid) / grid.widths


def _too_quiet(events: int, notes: list[str], options: StoredOptions) -> Result | None:
    if not events:
        return left_out("no event falls in the window", notes, events=events)
    if events < options.min_events:
        reason = f"min_events is {options.min_events:,}, and the window holds {events:,}"
        return left_out(reason, notes, events=events)
    return None
