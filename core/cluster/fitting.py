"""From series to a segmentation: embed, choose k, search, and finish on the full grid."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.cluster import kpsc
from core.cluster.embedding import embed
from core.cluster.measure import Measure, Rows, unit_rows
from core.cluster.segmentation import LEFT_OUT, Placement, Segmentation, check_series
from core.cluster.silhouette import Judge, choose_size, try_sizes
from core.errors import DataError

MAX_CLUSTERS = 200
_WEAK_SILHOUETTE = 0.25
_UNRECOGNISABLE = (
    0.5  # a drift past which a cluster differs from its past more than it resembles it
)


@dataclass(frozen=True)
class Clustering:
    segmentation: Segmentation
    placement: Placement
    silhouettes: dict[int, float]  # for each k tried
    drifts: dict[int, float]  # for each cluster kept from `init`, how far its centroid moved
    notes: list[str]


def cluster(
    series: Rows,
    measure: Measure,
    k: int | None = None,
    init: Segmentation | None = None,
    seed: int = 0,
) -> Clustering:
    """Cluster series (N, D). Without k, it is that of `init`, or else chosen by silhouette."""
    check_series(series, measure)
    rng = np.random.default_rng(seed)
    points, basis = embed(measure, series)
    has_shape = points.any(axis=1)
    if not has_shape.any():
        raise DataError("There is nothing to cluster: every series is zero throughout.")
    if not has_shape.all():
        points = points[has_shape]

    judge = Judge(points, rng)
    silhouettes = try_sizes(judge, rng) if k is None and init is None else {}
    if init is None:
        k = k or choose_size(silhouettes)
        partition = kpsc.search(points, k, np.random.default_rng(seed))  # as if k had been given
    else:
        init, k = init.stretched(measure), k or len(init.numbers)
        partition = _continue(init, points, basis, k, rng)

    centroids = _finish(measure, series, partition.directions @ basis)
    segmentation, placement = _number(measure, series, centroids, init)
    found = len(segmentation.numbers)
    silhouettes[found] = judge.score(partition.directions)
    drifts = segmentation.drifts_from(init) if init else {}
    notes = _notes_on_init(init, drifts) if init else []
    return Clustering(
        segmentation, placement, silhouettes, drifts, notes + _notes(found, k, silhouettes[found])
    )


def _continue(
    init: Segmentation, points: Floats, basis: Floats, k: int, rng: np.random.Generator
) -> kpsc.Partition:
    """Descend from earlier centroids. One that runs empty is not seeded again, since its number
    would then stand for an unrelated behaviour."""
    if k < len(init.numbers):
        raise DataError(
            f"`init` has {len(init.numbers)} clusters, which cannot keep their numbers with "
            f"k = {k}. Raise `k`, or leave out `k` or `init`."
        )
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


def _notes(found: int, k: int, silhouette: float) -> list[str]:
    notes = []
    if found < k:
        notes.append(
            f"The series have too few distinct shapes for {k} clusters; they form {found}."
        )
    if found > 1 and silhouette < _WEAK_SILHOUETTE:
        notes.append(
            f"The silhouette is only {silhouette:.2f}: these clusters divide a continuum "
            "rather than separate groups."
        )
    return notes


def _notes_on_init(init: Segmentation, drifts: dict[int, float]) -> list[str]:
    notes = []
    for number in init.numbers.tolist():
        if number not in drifts:
            notes.append(f"Cluster {number} of `init` has no members now; its number is retired.")
        elif drifts[number] > _UNRECOGNISABLE:
            notes.append(f"Cluster {number} has changed so much that it is a different behaviour.")
    return notes
