import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from core.cluster import MAX_STEPS, Measure
from core.cluster.embedding import MAX_DIMENSIONS, embed
from core.errors import DataError
from tests.core.cluster import naive

MEASURES = [
    Measure(steps, pieces, kernel, sigma)
    for steps, pieces in [(24, 24), (24, 6), (23, 5), (10, 6), (7, 1)]  # ragged and empty pieces
    for kernel in ("rbf", "uniform")
    for sigma in (0.0, 2.0, 6.5, 100.0)
]


def all_shapes(measure, series):
    shapes = np.empty(series.shape)
    for rows, block in measure.shapes(series):
        shapes[rows] = block
    return shapes


@pytest.mark.parametrize("measure", MEASURES, ids=str)
def test_matrix_form_equals_the_double_sum(measure):
    x, y = np.random.default_rng(0).normal(0.5, 1, (2, measure.steps))
    least = minimize_scalar(lambda scale: naive.double_sum(x, y, scale, measure)).fun
    x_l_x = naive.double_sum(x, y, 0, measure)

    cross = measure.spread(x[None])[0] @ y
    matrix_form = 1 - cross**2 / (measure.row_sums @ x**2) / (measure.row_sums @ y**2)

    assert matrix_form == pytest.approx(least / x_l_x, abs=1e-9)


@pytest.mark.parametrize("measure", MEASURES, ids=str)
def test_shapes_equal_those_from_the_dense_kernel(measure):
    series = np.random.default_rng(1).normal(0.5, 1, (600, measure.steps))
    np.testing.assert_allclose(
        all_shapes(measure, series), naive.shapes(series, measure), atol=1e-8
    )


@pytest.mark.parametrize("unit", [1e-300, 1e-6, 1e12, 1e300])
def test_units_do_not_change_a_shape(unit):
    measure, series = Measure(120, 120, "rbf", 3), naive.bump(40)[None]
    np.testing.assert_allclose(
        all_shapes(measure, series * unit), all_shapes(measure, series), atol=1e-12
    )


def test_sigma_is_the_shift_that_is_tolerated():
    spikes = np.eye(120)[[50, 54, 90]]
    exact, tolerant = (all_shapes(Measure(120, 120, "rbf", s), spikes) for s in (0, 6))
    assert exact[0] @ exact[1] == pytest.approx(0, abs=1e-12)
    assert tolerant[0] @ tolerant[1] > 0.85
    assert tolerant[0] @ tolerant[2] < 0.01


def test_sigmas_are_shares_of_the_grid_unless_one_is_given():
    assert [each.sigma for each in Measure.candidates(200)] == [2, 5, 10]
    assert Measure.candidates(200, sigma=0) == [Measure(200, 200, "rbf", 0)]


@pytest.mark.parametrize(
    ("steps", "pieces", "remedy"),
    [(1, None, "finer"), (MAX_STEPS + 1, None, "coarser"), (10, 11, "between 1 and 10")],
)
def test_options_that_do_not_fit_the_grid_are_refused(steps, pieces, remedy):
    with pytest.raises(DataError, match=remedy):
        Measure.candidates(steps, pieces)


def test_embedding_is_small_orthonormal_and_keeps_a_rare_shape():
    series, _ = naive.planted([20, 50], [1500, 1500])
    series[1234] = np.eye(120)[110]
    measure = Measure(120, 120, "rbf", 2.5)

    points, basis = embed(measure, series)

    assert len(basis) < 45
    np.testing.assert_allclose(basis @ basis.T, np.eye(len(basis)), atol=1e-9)
    assert ((points @ basis - naive.shapes(series, measure)) ** 2).sum(axis=1).max() < 0.05


def test_embedding_of_noise_stops_at_its_limit():
    series = np.random.default_rng(0).normal(size=(600, 400))
    points, _ = embed(Measure(400, 400, "rbf", 0), series)
    assert points.shape == (600, MAX_DIMENSIONS)
