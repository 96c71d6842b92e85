"""A job with one page of its results."""

from collections.abc import Iterator
from itertools import tee
from typing import Any
from urllib.parse import urlencode

import orjson

from app.jobs import catalog
from app.jobs.archive import Archive
from app.jobs.catalog import JobRow
from app.jobs.kind import Kind
from app.jobs.queries import PageQuery
from app.jobs.records import Job, Status

_MAX_PAGE_BYTES = 16 * 2**20


def page(archive: Archive, kind: Kind[Any], row: JobRow, query: PageQuery) -> dict[str, Any]:
    described = catalog.describe(row)
    if row.status != Status.SUCCEEDED:
        return described | {"results": [], "next": None}
    job = archive.job(row.id, kind.options)
    results: list[orjson.Fragment] = []
    size, following = 0, None
    for position, document in rendered(archive, kind, job, query, query.limit + 1):
        if len(results) == query.limit or size > _MAX_PAGE_BYTES:
            kept = query.model_dump(exclude_defaults=True, exclude={"name", "wait"})
            following = f"/v1/{kind.name}/{job.id}?{urlencode(kept | {'offset': position})}"
            break
        results.append(orjson.Fragment(document))
        size += len(document)
    options = orjson.Fragment(job.options.model_dump_json())
    return described | {"options": options, **job.summary, "results": results, "next": following}


def rendered(
    archive: Archive, kind: Kind[Any], job: Job[Any], query: PageQuery, batch: int
) -> Iterator[tuple[int, bytes]]:
    """The position and JSON of each result that the query selects."""
    stored = archive.results(job.id, query.offset, key=query.key, label=query.label, batch=batch)
    placed, to_render = tee(stored)
    return zip((result.position for result in placed), kind.render(job, to_render), strict=True)
