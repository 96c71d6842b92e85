from itertools import islice

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from core.cluster import kpsc
from core.cluster.measure import unit_rows
from core.cluster.silhouette import distances_between, silhouette


def random_points(rng, count=300, dimensions=6):
    return unit_rows(rng.normal(0.3, 1, (count, dimensions)))


@pytest.mark.parametrize("seed", range(10))
def test_objective_never_rises(seed):
    rng = np.random.default_rng(seed)
    points = random_points(rng, 2500) * rng.uniform(0.9, 1, (2500, 1))
    partitions = list(islice(kpsc.sweeps(points, random_points(rng, 2 + 3 * seed)), 40))

    objectives = [np.sum(1 - ((points @ p.directions.T) ** 2).max(axis=1)) for p in partitions]

    assert [p.objective for p in partitions] == pytest.approx(objectives)
    assert np.diff(objectives).max() <= 1e-9
    assert objectives[-1] < objectives[0]


def test_a_cluster_that_runs_empty_is_seeded_again():
    rng = np.random.default_rng(0)
    points = np.pad(random_points(rng), ((0, 0), (0, 1)))
    useless = np.eye(7)[[0, 0, 6]]  # a twin, and one at right angles to every point
    assert set(kpsc.fill(points, useless, 3, rng).labels) == {0, 1, 2}


def test_restarts_keep_the_best():
    points = random_points(np.random.default_rng(0))
    gains = [
        kpsc.search(points, 8, np.random.default_rng(seed), starts=1).objective
        - kpsc.search(points, 8, np.random.default_rng(seed)).objective
        for seed in range(5)
    ]
    assert min(gains) >= 0
    assert max(gains) > 0


def test_a_shape_that_the_sample_missed_still_gets_its_cluster():
    points = np.eye(3)[np.repeat([0, 1, 2], [100_000, 1, 1])]
    labels = kpsc.search(points, 3, np.random.default_rng(0)).labels
    assert sorted(np.bincount(labels)) == [1, 1, 100_000]


def test_silhouette_equals_scikit_learns():
    rng = np.random.default_rng(0)
    points = random_points(rng)
    distances = np.abs(1 - (points @ points.T) ** 2)
    np.fill_diagonal(distances, 0)
    labels = np.abs(points[:, :4]).argmax(axis=1)
    labels[0] = 9  # a gap in the numbers, and a cluster of one
    expected = silhouette_score(distances, labels, metric="precomputed")
    assert silhouette(distances_between(points), labels) == pytest.approx(expected)
