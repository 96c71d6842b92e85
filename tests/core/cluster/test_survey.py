import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import adjusted_rand_score

from core.cluster import Measure, cluster
from core.cluster.gaps import dip, join_unseparated
from core.cluster.measure import unit_rows
from core.errors import DataError
from tests.core.cluster.naive import bump

MEASURES = Measure.candidates(200)


def shifted(centres, sizes, shift, seed=0):
    """Narrow bumps, each shifted at random, and the group of each. A centre of None is steady."""
    rng, truth = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    rates = [
        np.ones(200) if centres[group] is None else bump(rng.normal(centres[group], shift), 3, 200)
        for group in truth
    ]
    return rng.poisson([100 * rate / rate.sum() for rate in rates]).astype(float), truth


@pytest.mark.parametrize("apart", [0.5, 3, 8])
def test_the_dip_equals_a_plain_search(apart):
    rng = np.random.default_rng(0)
    first, second = rng.normal(0, 1, (90, 1)), rng.normal(apart, 1, (40, 1))
    along = (np.r_[first, second][:, 0] - first.mean()) / (second.mean() - first.mean())
    heights = [
        3 + norm.pdf(along, place, 0.15).sum() / norm.pdf(0, 0, 0.15)
        for place in np.linspace(-0.2, 1.2, 29)
    ]
    least = min(h / min(max(heights[: i + 1]), max(heights[i:])) for i, h in enumerate(heights))
    assert dip(first, second) == pytest.approx(least)
    assert (least < 0.7) == (apart == 8)


def test_the_pieces_of_a_heap_are_joined_whatever_their_signs():
    rng = np.random.default_rng(0)
    angles = np.r_[rng.normal(0, 0.1, 300), rng.normal(0.9, 0.05, 20)]
    points = unit_rows(np.c_[np.cos(angles), np.sin(angles)]) * rng.choice([-1, 1], (320, 1))
    joined = join_unseparated(points, np.digitize(angles, [-0.1, 0, 0.1, 0.5]))
    assert adjusted_rand_score(joined, angles > 0.5) == 1


@pytest.mark.parametrize("k", [None, 3])
def test_members_shifted_far_beyond_their_width_stay_together_under_a_wider_sigma(k):
    def agreement(measures, seed):
        series, truth = shifted([50, 150, None], [200, 120, 80], shift=7, seed=seed)
        return adjusted_rand_score(cluster(series, measures, k).placement.clusters, truth)

    assert np.mean([agreement(MEASURES, seed) for seed in range(5)]) > 0.95
    assert np.mean([agreement(MEASURES[:1], seed) for seed in range(5)]) < 0.85


def test_a_small_group_is_kept_beside_a_large_and_loose_one():
    series, truth = shifted([50, 120, 170], [400, 15, 10], shift=4)
    np.testing.assert_array_equal(cluster(series, MEASURES).placement.clusters, truth)


@pytest.mark.parametrize("k", [None, 9])
def test_close_groups_keep_the_narrowest_sigma(k):
    series, truth = shifted(range(20, 200, 20), [30] * 9, shift=1)
    fit = cluster(series, MEASURES, k)
    assert adjusted_rand_score(fit.placement.clusters, truth) == 1
    assert fit.segmentation.measure == MEASURES[0]


@pytest.mark.parametrize("k", [None, 20])
def test_a_continuum_is_cut_under_the_narrowest_sigma(k):
    series = np.array([bump(centre, 3, 200) for centre in np.linspace(0, 200, 400)])
    fit = cluster(series, MEASURES, k)
    assert fit.segmentation.measure == MEASURES[0]
    assert len(fit.segmentation.numbers) > 5


def test_init_keeps_the_sigma_that_was_chosen_as_a_share_of_the_grid():
    series, _ = shifted([50, 150, None], [100] * 3, shift=7)
    earlier = cluster(series, MEASURES).segmentation
    later = cluster(np.repeat(series, 2, axis=1), Measure.candidates(400), init=earlier)
    assert later.segmentation.measure.sigma == 2 * earlier.measure.sigma > 4


@pytest.mark.parametrize("k", [None, 2])
def test_series_that_all_cancel_out_are_refused(k):
    with pytest.raises(DataError, match="cancels out"):
        cluster(np.array([[1.0, -1], [-2, 2]]), [Measure(2, 2, "uniform", 5)], k)
