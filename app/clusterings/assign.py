"""A job that places new users or series among an earlier job's centroids."""

from typing import Any

from app.clusterings.grouping import place_in_clusters
from app.clusterings.kind import Clusterings
from app.clusterings.request import AssignOptions, AssignRequest, InputName, StoredOptions
from app.errors import InvalidRequest
from app.intensities.users import window_of
from app.jobs.kind import WholeJob
from app.jobs.records import Intake, Job
from core.timeline import Window


class Assign(Clusterings):
    """Place new users or series among this job's centroids, which stay as they are.

    `start` lays the same grid over a later window. Send JSON, or a file.
    """

    action = "assign"
    request = AssignRequest
    query = AssignOptions

    last_stage = WholeJob("assign", place_in_clusters)

    def settle(
        self, given: Any, input_name: InputName, earlier: Job[StoredOptions] | None
    ) -> tuple[StoredOptions, Window | None]:
        assert earlier
        changes = given.model_dump(include={"start", "min_events"}, exclude_none=True)
        changes |= {"name": given.name, "input": input_name, "init": None}
        if "window" not in earlier.context:
            if input_name == "users" or given.start:
                raise InvalidRequest(
                    "This clustering was made from series without dates, so it has no window. "
                    "Send series of the same length, without start."
                )
            return earlier.options.model_copy(update=changes), None
        window = window_of(earlier)
        if given.start:
            window, changes["end"] = window.starting_at(given.start), None
        return earlier.options.model_copy(update=changes), window

    def complete(self, intake: Intake, earlier: Job[StoredOptions] | None) -> Intake:
        assert earlier
        both_dated = "window" in intake.context and "window" in earlier.context
        given, needed = (_grid(each, with_freq=both_dated) for each in (intake, earlier))
        if given != needed:
            raise InvalidRequest(
                f"The centroids have {needed}, and this input has {given}. Use the same grid."
            )
        return super().complete(intake, earlier)


def _grid(job: Intake | Job[StoredOptions], *, with_freq: bool) -> str:
    steps = f"{len(job.summary['ds']):,} steps"
    return f"{steps} of {job.context['window']['freq']}" if with_freq else steps
