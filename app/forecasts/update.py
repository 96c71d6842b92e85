"""A forecast that goes on from an earlier one, with new rows."""

from collections.abc import Iterator
from dataclasses import replace

from app.errors import InvalidRequest
from app.forecasts.kind import Forecasts
from app.forecasts.request import SeriesOptions, UpdateOptions, UpdateRequest
from app.forecasts.rows import Rows
from app.jobs.archive import Archive
from app.jobs.records import Intake
from core.errors import DataError


class Update(Forecasts):
    """A new forecast job with this one's series and options, and the rows sent here.

    Rows replace those of the same date, and may bring new series. Each fit starts from this job's.
    """

    action = "update"
    request = UpdateRequest  # type: ignore[assignment]
    query = UpdateOptions  # type: ignore[assignment]

    def settle(
        self, given: UpdateOptions, archive: Archive, parent_id: str | None
    ) -> SeriesOptions:
        assert parent_id
        parent = archive.job(parent_id, SeriesOptions).options
        changes = given.model_dump(include={"name", "h", "level"}, exclude_none=True)
        events = parent.events | given.events
        return parent.model_copy(update=changes | {"end": given.end, "events": events})

    def gather(
        self, options: SeriesOptions, batch: list[Rows], archive: Archive, parent_id: str | None
    ) -> Intake:
        assert parent_id
        merged = list(_stored(archive, parent_id))
        waiting = {rows.unique_id: position for position, rows in enumerate(merged)}
        for new in batch:
            # A series sent twice is appended the second time, and refused as in any job.
            if (position := waiting.pop(new.unique_id, None)) is None:
                merged.append(new)
                continue
            try:
                merged[position] = merged[position].updated(new)
            except DataError as error:
                raise InvalidRequest(f"Series {new.unique_id!r}: {error}.") from None
        return super().gather(options, merged, archive, parent_id)


def _stored(archive: Archive, job_id: str) -> Iterator[Rows]:
    for item, result in zip(archive.inputs(job_id), archive.results(job_id), strict=True):
        yield replace(Rows.of(item), earlier_fit=result.state or None)
