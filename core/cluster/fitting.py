"""From series to a segmentation: embed, choose k, search, and finish on the full grid."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.cluster import kpsc
from core.cluster.embedding import embed
from core.cluster.measure import Measure, Rows, unit_rows
from core.cluster.notes import notes_on_clusters, notes_on_init
from core.cluster.segmentation import LEFT_OUT, Placement, Segmentation, check_series
from core.cluster.survey import Plan, Survey

MAX_CLUSTERS = 200


@dataclass(frozen=True)
class Clustering:
    segmentation: Segmentation
    placement: Placement
    silhouettes: dict[int, float]  # for each k tried
    drifts: dict[int, float]  # for each cluster kept from `init`, how far its centroid moved
    notes: list[str]


def cluster(
    series: Rows,
    measures: Sequence[Measure],
    k: int | None = None,
    init: Segmentation | None = None,
    seed: int = 0,
) -> Clustering:
    """Cluster series (N, D) under one of the `measures`, which rise in sigma.

    Without k, it is that of `init`, or else chosen from the series.
    """
    check_series(series, measures[0].steps)
    survey, rng = Survey(series, measures, seed), np.random.default_rng(seed)
    if init:
        measure = min(measures, key=init.measure.mismatch)
        init = init.stretched(measure)
        plan = Plan(measure, init.continued_size(k))
    else:
        plan = survey.choose_measure(k) if k else survey.choose_k()

    points, basis = embed(plan.measure, series)
    if not (has_shape := points.any(axis=1)).all():
        points = points[has_shape]
    if init:
        partition = _continue(init, points, basis, plan.k, rng)
    elif plan.start is None:
        partition = kpsc.search(points, plan.k, rng)
    else:
        partition = kpsc.fill(points, plan.start @ basis.T, plan.k, rng)

    centroids = _finish(plan.measure, series, partition.directions @ basis)
    segmentation, placement = _number(plan.measure, series, centroids, init)
    found = len(segmentation.numbers)
    survey.record(found, placement.clusters)
    drifts = segmentation.drifts_from(init) if init else {}
    notes = notes_on_init(init, drifts) if init else []
    retired = len(init.numbers) - len(drifts) if init else 0
    notes += notes_on_clusters(found, plan.k - retired, len(points), survey.silhouettes[found])
    return Clustering(segmentation, placement, survey.silhouettes, drifts, notes)


def _continue(
    init: Segmentation, points: Floats, basis: Floats, k: int, rng: np.random.Generator
) -> kpsc.Partition:
    """Descend from earlier centroids. One that runs empty is not seeded again, since its number
    would then stand for an unrelated behaviour."""
    earlier = init.measure.directions(init.centroids) @ basis.T
    return kpsc.descend(points, kpsc.add_seeds(points, earlier, k, rng))


def _finish(measure: Measure, series: Rows, directions: Floats) -> Floats:
    """One sweep on the full grid, which restores the detail that the embedding left out."""
    partition = kpsc.assign(measure.shapes(series), len(series), directions)
    signs = np.copysign(1, np.bincount(partition.labels, partition.cosines, len(directions)))
    directions = unit_rows(partition.pulls) * signs[:, None]  # so that Σ zᵀv > 0
    if series.min() >= 0:
        directions = np.maximum(directions, 0)  # only rounding and truncation went below
    return measure.centroids(directions)


def _number(
    measure: Measure, series: Rows, centroids: Floats, init: Segmentation | None
) -> tuple[Segmentation, Placement]:
    """Place the series and drop empty clusters. Those of `init` come first and keep their numbers;
    the rest are numbered by falling size."""
    count = len(centroids)
    placement = Segmentation(measure, np.arange(count), centroids, count).place(series)
    placed = placement.clusters != LEFT_OUT
    sizes = np.bincount(placement.clusters[placed], minlength=count)

    kept: Ints = init.numbers if init else np.empty(0, np.int64)
    first_new = init.next_number if init else 0
    new_sizes = sizes[len(kept) :]
    ranks = np.argsort(np.argsort(-new_sizes, kind="stable"))
    numbers = np.concatenate([kept, first_new + ranks])

    order = [row for row in np.argsort(numbers) if sizes[row]]
    next_number = first_new + int(np.count_nonzero(new_sizes))
    return (
        Segmentation(measure, numbers[order], centroids[order], next_number),
        replace(placement, clusters=np.where(placed, numbers[placement.clusters], LEFT_OUT)),
    )
