"""Intensities as a kind of job."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from app.errors import InvalidRequest
from app.files import FileOptions
from app.intensities.fitting import Fitter, fit_seconds, stored_intensity
from app.intensities.request import MAX_SAMPLED_USERS, IntensityOptions, IntensityRequest
from app.intensities.users import grid_of, read_users, take_users, window_of
from app.jobs.archive import Archive, StoredResult
from app.jobs.kind import EachInput, Kind, Stage, Table, band_columns, band_table
from app.jobs.records import Intake, Job
from app.schemas import level_name
from app.store.encoding import to_json
from core import intensity
from core.intensity import Grid, Intensity
from core.timeline import Window


class Intensities(Kind[IntensityOptions]):
    """Fit each user's rate of events over a window, with bands. Send JSON, or a file."""

    name = "intensities"
    request = IntensityRequest
    query = options = IntensityOptions

    def key(self, options: IntensityOptions) -> str:
        return "user"

    def take(self, request: Any, archive: Archive, parent_id: str | None) -> Intake:
        return _complete(take_users(request.users, self.options_of(request)), request)

    def read(
        self, path: Path, query: Any, layout: FileOptions, archive: Archive, parent_id: str | None
    ) -> Intake:
        return _complete(read_users(path, layout, self.options_of(query)), query)

    def stages(self, options: IntensityOptions) -> Sequence[Stage[IntensityOptions]]:
        fits = 2 if options.sittings else 1
        return [EachInput("fit", Fitter, lambda _, size: fits * fit_seconds(options.method, size))]

    def render(
        self, job: Job[IntensityOptions], results: Iterator[StoredResult]
    ) -> Iterator[bytes]:
        grid, levels = grid_of(window_of(job)), job.options.level
        for result in results:
            document, state = orjson.loads(result.document), result.state
            if result.succeeded:
                document |= _curves(stored_intensity(state, sittings=False), grid, levels)
                if job.options.sittings:
                    arrivals = stored_intensity(state, sittings=True)
                    document["sittings"] |= _curves(arrivals, grid, levels)
            yield to_json(document)

    def columns(self, job: Job[IntensityOptions]) -> list[str]:
        curves = ["rate", *band_columns(job.options.level)]
        return ["ds", *curves, *(f"sittings_{name}" for name in curves if job.options.sittings)]

    def table(self, job: Job[IntensityOptions], result: dict[str, Any]) -> Table:
        sittings = band_table(result["sittings"]) if job.options.sittings else {}
        return {"ds": job.summary["ds"], **band_table(result), **prefixed("sittings", sittings)}

    def warm_up(self) -> None:
        intensity.fit(np.zeros(1), Grid.even(2))


def prefixed(prefix: str, columns: Table) -> Table:
    return {f"{prefix}_{name}": value for name, value in columns.items()}


def _complete(intake: Intake, options: IntensityOptions) -> Intake:
    """Check what depends on the users, and say what time the fits and outlooks cover."""
    if options.method == "mcmc" and len(intake.inputs) > MAX_SAMPLED_USERS:
        fault = f"mcmc takes up to {MAX_SAMPLED_USERS:,} users in a job; send fewer, or use auto"
        raise InvalidRequest.at([(["method"], fault)])
    window = Window.from_state(intake.context["window"])
    start, end = window.bounds()
    intake.summary["window"] = {"start": start, "end": end}
    if options.h:
        intake.summary["outlook"] = {"start": end, "end": window.extended(options.h).bounds()[1]}
    return intake


def _curves(fitted: Intensity, grid: Grid, levels: Sequence[float]) -> dict[str, Any]:
    """In single precision, which is all that the knots hold, and half as long to write."""
    bands = {level_name(level): np.array(fitted.band(grid, level), np.float32) for level in levels}
    return {
        "rate": fitted.rate(grid).astype(np.float32),
        "lo": {name: band[0] for name, band in bands.items()},
        "hi": {name: band[1] for name, band in bands.items()},
    }
