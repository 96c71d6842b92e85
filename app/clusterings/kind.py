"""Clusterings as a kind of job."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from app.clusterings import curves
from app.clusterings.grouping import find_clusters
from app.clusterings.rates import take_rates
from app.clusterings.request import ClusteringRequest, ClusterOptions, InputName, StoredOptions
from app.clusterings.series import SeriesRows, of_series, take_series
from app.errors import Conflict, TooLarge
from app.files import FileOptions, holds_users, read_series
from app.intensities.fitting import fit_seconds
from app.intensities.users import read_users, take_users
from app.jobs.archive import Archive
from app.jobs.kind import EachInput, Kind, Stage, Table, WholeJob
from app.jobs.records import Intake, Job
from app.schemas import JobOptions
from core.cluster import Measure, Segmentation, cluster
from core.timeline import Window

MAX_CELLS = 150_000_000  # curves × steps: 600 MB in the one process that clusters them

_NOT_INHERITED = {"name", "start", "end", "k", "seed", "init", "input"}
CURVE_STAGES: dict[InputName, EachInput[StoredOptions]] = {
    "users": EachInput("fit", curves.of_users, lambda _, size: fit_seconds("auto", size)),
    "intensities": EachInput("fit", curves.of_intensities, lambda _, size: 1e-4),
    "series": EachInput("fit", of_series, lambda _, size: 1e-4 + 1e-7 * size),
}


class Clusterings(Kind[StoredOptions]):
    """Find the behaviours that users or series have in common. Send JSON, or a file."""

    name = "clusterings"
    request: ClassVar[type[JobOptions]] = ClusteringRequest
    query: ClassVar[type[JobOptions]] = ClusterOptions
    options = StoredOptions

    last_stage = WholeJob("cluster", find_clusters)

    def key(self, options: StoredOptions) -> str:
        return "unique_id" if options.input == "series" else "user"

    def sources(self, given: Any) -> list[tuple[str, str]]:
        fields = {"intensities": "intensities", "init": self.name}
        return [
            (kind, id_) for field, kind in fields.items() if (id_ := getattr(given, field, None))
        ]

    def take(self, request: Any, archive: Archive, parent_id: str | None) -> Intake:
        earlier = _earlier(archive, parent_id or request.init)
        if request.users:
            options, window = self.settle(request, "users", earlier)
            intake = take_users(request.users, options, window)
        elif request.series:
            batch = [SeriesRows(each.unique_id, each.ds, each.y, []) for each in request.series]
            intake = take_series(batch, *self.settle(request, "series", earlier))
        else:
            options, _ = self.settle(request, "intensities", earlier)
            intake = take_rates(request.intensities, options, request.model_fields_set, archive)
        return self.complete(intake, earlier)

    def read(
        self, path: Path, query: Any, layout: FileOptions, archive: Archive, parent_id: str | None
    ) -> Intake:
        earlier = _earlier(archive, parent_id or query.init)
        if holds_users(path, layout):
            intake = read_users(path, layout, *self.settle(query, "users", earlier))
        else:
            options, window = self.settle(query, "series", earlier)
            freq = options.freq if "freq" in options.model_fields_set else None
            reading = read_series(
                path,
                layout,
                freq=freq,
                timezone=options.timezone,
                start=options.start,
                end=options.end,
            )
            batch = [
                SeriesRows(each.unique_id, each.stamps, each.y, each.notes)
                for each in reading.items
            ]
            intake = take_series(batch, options, window)
            intake.summary["file"] = reading.report
        return self.complete(intake, earlier)

    def settle(
        self, given: Any, input_name: InputName, earlier: Job[StoredOptions] | None
    ) -> tuple[StoredOptions, Window | None]:
        """The options that the job runs with, and its window if they do not decide it."""
        before = earlier.options if earlier else StoredOptions()
        inherited = before.model_dump(exclude=_NOT_INHERITED, exclude_defaults=True)
        own = given.model_dump(include=set(ClusterOptions.model_fields), exclude_unset=True)
        return StoredOptions(**inherited | own, input=input_name), None

    def complete(self, intake: Intake, earlier: Job[StoredOptions] | None) -> Intake:
        """Refuse what the last stage could not do, and add what it needs."""
        options, steps = intake.options, len(intake.summary["ds"])
        assert isinstance(options, StoredOptions)
        options.measures(steps)
        least = 0 if options.input == "series" else options.min_events
        count = sum(item.size >= least for item in intake.inputs)
        if count * steps > MAX_CELLS:
            raise TooLarge(
                f"{count:,} curves of {steps:,} steps are more than the {MAX_CELLS:,} values that "
                "a job may hold. Use a coarser freq, or cluster a sample and assign the rest."
            )
        segmentation = earlier.context["segmentation"] if earlier else None
        if segmentation and options.init:
            Segmentation.from_plain(segmentation).continued_size(options.given_k)
        intake.summary.setdefault("notes", [])
        intake.context.update(inputs=len(intake.inputs), segmentation=segmentation)
        return intake

    def stages(self, options: StoredOptions) -> Sequence[Stage[StoredOptions]]:
        return [CURVE_STAGES[options.input], self.last_stage]

    def columns(self, job: Job[StoredOptions]) -> list[str]:
        return ["cluster", "distance", *([] if job.options.input == "series" else ["events"])]

    def table(self, job: Job[StoredOptions], result: dict[str, Any]) -> Table:
        return result

    def warm_up(self) -> None:
        cluster(np.eye(2), Measure.candidates(2), k=1)


def _earlier(archive: Archive, job_id: str | None) -> Job[StoredOptions] | None:
    """The job whose clusters this one starts from, or assigns to."""
    if job_id is None:
        return None
    job = archive.job(job_id, StoredOptions)
    if not job.summary["clusters"]:
        raise Conflict(f"Clustering {job_id} found no clusters. Name one that did.")
    return job
