import tracemalloc

import numpy as np
import pytest

from core.cluster import LEFT_OUT, Measure, Segmentation, cluster, profiles
from core.errors import DataError
from tests.core.cluster import naive
from tests.core.cluster.naive import bump, cosine, planted

MEASURES = Measure.candidates(120, sigma=2.5)


@pytest.mark.parametrize("groups", [2, 3, 5])
@pytest.mark.parametrize("kernel", ["rbf", "uniform"])
def test_planted_groups_are_found_and_numbered_by_falling_size(groups, kernel):
    series, truth = planted([100, 12, 56, 34, 78], [90, 70, 50, 30, 15][:groups], seed=groups)
    fit = cluster(series, Measure.candidates(120, kernel=kernel))
    np.testing.assert_array_equal(fit.placement.clusters, truth)
    assert fit.silhouettes[groups] > 0.8
    assert fit.notes == []


@pytest.mark.parametrize("measure", [*MEASURES, Measure(120, 18, "uniform", 15)], ids=str)
def test_centroids_and_distances_equal_the_dense_ones(measure):
    series, truth = planted([5, 60, 100], [60, 40, 20])
    fit = cluster(series, [measure], k=3)
    weights = np.sqrt(naive.kernel_matrix(measure).sum(axis=1))
    for group, centroid in enumerate(fit.segmentation.centroids):
        members = series[truth == group]
        np.testing.assert_allclose(centroid, naive.best_centroid(members, measure), atol=1e-4)
        distances = [1 - cosine(z, weights * centroid) ** 2 for z in naive.shapes(members, measure)]
        np.testing.assert_allclose(fit.placement.distances[truth == group], distances, atol=1e-9)
        assert centroid.min() >= 0


def test_an_outlier_bends_the_mean_but_not_the_centroid():
    """The thesis's Figure 2.11. With one cluster, the k-means centroid is the mean."""
    clean = np.array([(1 + s / 9) * (bump(30 + s, 1) + bump(60 + s, 1)) for s in range(-2, 3)])
    spoiled = np.vstack([clean, 5 * bump(100, 12)])
    measure = Measure.candidates(120, sigma=6)
    before, after = (cluster(x, measure, k=1).segmentation.centroids[0] for x in (clean, spoiled))
    assert cosine(before, after) > 0.999
    assert cosine(clean.mean(axis=0), spoiled.mean(axis=0)) < 0.6


def test_spiky_series_do_not_gather_around_a_spike_at_the_edge():
    spikes = np.eye(120)[np.random.default_rng(0).integers(120, size=2000)]
    sizes = np.bincount(cluster(spikes, Measure.candidates(120, sigma=4), k=8).placement.clusters)
    assert sizes.max() < 1.5 * sizes.mean()


def test_a_flat_centroid_does_not_droop_at_the_ends():
    fit = cluster(np.ones((3, 50)), [Measure(50, 7, "rbf", 10)], k=1)
    np.testing.assert_allclose(fit.segmentation.centroids, 1 / 50)


@pytest.mark.parametrize("k", [None, 5])
@pytest.mark.parametrize("distinct", [1, 2, 3])
def test_no_more_clusters_than_distinct_shapes(k, distinct):
    series = np.array([bump(20 + 30 * (i % distinct)) * (i + 1) for i in range(12)], np.float32)
    fit = cluster(series, MEASURES, k)
    assert np.bincount(fit.placement.clusters).tolist() == [12 // distinct] * distinct
    assert np.isfinite(fit.segmentation.centroids).all()
    assert fit.placement.distances.max() < 1e-9
    assert any("too few distinct shapes" in note for note in fit.notes) == (k is not None)


def test_series_of_zeros_are_left_out():
    series, truth = planted([30, 90], [400, 300])
    series[::3], truth[::3] = 0, LEFT_OUT
    np.testing.assert_array_equal(cluster(series, MEASURES).placement.clusters, truth)


@pytest.mark.parametrize(("value", "cause"), [(0, "zero"), (np.nan, "NaN"), (np.inf, "infinity")])
def test_unusable_series_are_refused(value, cause):
    with pytest.raises(DataError, match=cause):
        cluster(np.full((4, 120), value, float), MEASURES)


def test_small_differences_on_a_large_level_are_found():
    series, truth = planted([30, 60, 90], [50, 40, 30])
    series = 10_000 + 10 * series / series.max(axis=1, keepdims=True)
    np.testing.assert_array_equal(cluster(series, MEASURES).placement.clusters, truth)


def test_a_centroid_takes_the_sign_of_most_members():
    series = np.array([-bump(30), -bump(31), bump(30), bump(90), bump(91)])
    fit = cluster(series, MEASURES, k=2)
    assert fit.placement.clusters.tolist() == [0, 0, 0, 1, 1]
    assert fit.segmentation.centroids.sum(axis=1) == pytest.approx([-1, 1])


def test_a_seed_fixes_the_result_and_a_continuum_is_noted():
    series = np.random.default_rng(0).poisson(1, (300, 120)).astype(float)
    first, again, other = (cluster(series, MEASURES, k=6, seed=seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.segmentation.centroids, again.segmentation.centroids)
    assert (first.placement.clusters != other.placement.clusters).any()
    assert "continuum" in first.notes[0]


@pytest.mark.parametrize(("count", "steps"), [(100_000, 12), (30, 20_000)])
def test_no_matrix_of_all_series_or_all_steps_is_built(count, steps):
    rng = np.random.default_rng(0)
    series = rng.random((count, steps))
    series[::2, : steps // 2] += 10
    series[1::2, steps // 2 :] += 10
    tracemalloc.start()
    fit = cluster(series, Measure.candidates(steps))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.bincount(fit.placement.clusters).tolist() == [count // 2] * 2
    assert peak < 150e6


def test_a_stored_segmentation_places_its_own_series_as_the_fit_did():
    series = np.random.default_rng(0).poisson(0.2, (700, 120)).astype(float)
    fit = cluster(series, MEASURES, k=9)
    placement = Segmentation.from_plain(fit.segmentation.to_plain()).place(series[::-1])
    np.testing.assert_array_equal(placement.clusters[::-1], fit.placement.clusters)
    np.testing.assert_allclose(placement.distances[::-1], fit.placement.distances)


@pytest.fixture(scope="module")
def earlier():
    return cluster(planted([20, 60, 100], [60, 40, 20])[0], MEASURES).segmentation


def test_init_keeps_numbers_when_sizes_and_the_grid_change(earlier):
    series, truth = planted([22, 61, 100], [10, 30, 70], seed=1, steps=123)
    fit = cluster(series, Measure.candidates(123, sigma=2.5), init=earlier)
    np.testing.assert_array_equal(fit.placement.clusters, truth)
    assert list(fit.drifts) == [0, 1, 2]
    assert max(fit.drifts.values()) < 0.1


def test_a_vanished_cluster_is_retired_and_its_number_never_returns(earlier):
    fit = cluster(planted([20, 60], [30, 30])[0], MEASURES, init=earlier)
    assert fit.segmentation.numbers.tolist() == [0, 1]
    assert fit.notes == ["Clusters of `init` without members now are retired: 2."]

    series, truth = planted([20, 60, 85], [30, 30, 90])
    later = cluster(series, MEASURES, k=3, init=fit.segmentation)
    np.testing.assert_array_equal(later.placement.clusters, np.array([0, 1, 3])[truth])


def test_a_cluster_that_became_another_behaviour_is_noted(earlier):
    fit = cluster(planted([20, 60, 115], [30, 30, 30])[0], MEASURES, init=earlier)
    assert fit.notes == ["Cluster 2 has changed so much that it is a different behaviour."]


def test_init_with_a_smaller_k_is_refused(earlier):
    with pytest.raises(DataError, match="Raise `k`"):
        cluster(planted([20], [9])[0], MEASURES, k=2, init=earlier)


def test_profiles_say_when_and_for_how_long():
    series = np.zeros((11, 120))
    series[:5, 20:30] = series[:5, 80:90] = 1
    series[:5, 24] = 3
    series[0, 50] = 5  # the least typical of its cluster
    series[5:8] = 1
    series[8:10, 119] = 1
    fit = cluster(series, Measure.candidates(120, sigma=1), k=3)

    twice, steady, late = profiles(fit.segmentation, fit.placement, series)

    assert (twice.peak, twice.spells, twice.active_steps) == (24, [(21, 28), (81, 88)], 16)
    assert (twice.share, twice.typical[-1], twice.steady) == (0.5, 0, False)
    assert steady.steady
    assert steady.active_steps == 96
    assert (late.peak, late.active_steps, sorted(late.members)) == (119, 1, [8, 9])
