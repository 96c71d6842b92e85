"""A job's results as a table with one row for each user, without the rates."""

from collections.abc import Iterator
from typing import Any

from app.intensities.kind import Intensities, prefixed
from app.intensities.replies import SittingFigures
from app.intensities.request import IntensityOptions
from app.jobs.archive import StoredResult
from app.jobs.kind import Kind, Table, band_columns, band_table
from app.jobs.records import Job

_HYPERPARAMETERS = {
    "auto": ["length_scale", "amplitude", "burstiness", "chance_steady"],
    "mcmc": ["length_scale", "amplitude"],
}


class Summary(Intensities):
    def render(
        self, job: Job[IntensityOptions], results: Iterator[StoredResult]
    ) -> Iterator[bytes]:
        return Kind.render(self, job, results)

    def columns(self, job: Job[IntensityOptions]) -> list[str]:
        options = job.options
        outlook = ["expected", *band_columns(options.level), "chance_of_none"]
        return [
            "events",
            *_HYPERPARAMETERS[options.method],
            *(f"sittings_{name}" for name in SittingFigures.model_fields if options.sittings),
            *(f"outlook_{name}" for name in outlook if options.h),
        ]

    def table(self, job: Job[IntensityOptions], result: dict[str, Any]) -> Table:
        return {
            "events": result["events"],
            **result["hyperparameters"],
            **prefixed("sittings", result.get("sittings", {})),
            **prefixed("outlook", band_table(result["outlook"]) if job.options.h else {}),
        }
