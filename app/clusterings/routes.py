"""`/v1/clusterings`."""

from typing import Annotated

import numpy as np
from fastapi import Query, Response

from app.clusterings import examples, replies
from app.clusterings.assign import Assign
from app.clusterings.kind import CURVE_STAGES, Clusterings
from app.clusterings.request import Count
from app.errors import Conflict
from app.jobs.kind_routes import add_action, kind_router
from app.jobs.lookup import finished_job
from app.jobs.queries import JobQuery, SeriesPageQuery
from app.schemas import Text
from app.web.dependencies import JobId, Service
from app.web.responses import Json


class MemberPageQuery(SeriesPageQuery):
    user: Text | None = None
    """Only this user."""
    cluster: Count | None = None
    """Only the members of this cluster."""

    @property
    def label(self) -> int | None:
        return self.cluster


class MemberQuery(JobQuery):
    user: Text | None = None
    unique_id: Text | None = None


_KIND = Clusterings()

router = kind_router(_KIND, MemberPageQuery, replies.ClusteringJob, examples.CLUSTERINGS)
add_action(router, Assign(), replies.ClusteringJob, examples.ASSIGNMENTS)


@router.get("/{job_id}/centroids", response_model=list[replies.CentroidRow])
def centroids(services: Service, job_id: JobId, query: Annotated[JobQuery, Query()]) -> Response:
    """The centroids as flat rows, for a chart."""
    summary = finished_job(services, _KIND, job_id, query.name).summary
    return Json(
        [
            {"cluster": entry["cluster"], "ds": ds, "centroid": value}
            for entry in summary["clusters"]
            for ds, value in zip(summary["ds"], entry["centroid"], strict=True)
        ]
    )


@router.get("/{job_id}/curve", response_model=replies.Curve)
def curve(services: Service, job_id: JobId, query: Annotated[MemberQuery, Query()]) -> Response:
    """One member as it was clustered, on the scale of the centroids."""
    job = finished_job(services, _KIND, job_id, query.name)
    item = services.archive.fit(job.id, query.user or query.unique_id).input
    made = CURVE_STAGES[job.options.input].prepare(job)(item)
    if made.state is None:
        raise Conflict(f"{item.key!r} has no curve. {made.notes[-1]}")
    shares = made.state["curve"] / np.abs(made.state["curve"]).sum()
    return Json({_KIND.key(job.options): item.key, "ds": job.summary["ds"], "curve": shares})
