import json

import numpy as np
import pytest

from core import gp
from core.errors import DataError
from core.gp.design import JITTER
from tests.core.gp import reference
from tests.core.gp.samples import OU, SE, scatter, total

TREE = total(SE | {"name": "smooth"}, OU | {"name": "rough"})
X, Y = scatter(70)
NEW = np.linspace(-3, 26, 12)
OFFSET = 500.0


@pytest.fixture(scope="module", params=["gp", "spgp", "spgp-rbfsin-hs"])
def fit(request):
    options = gp.Options(kernel=TREE, mean="quadratic", pseudo_inputs=10)
    return gp.fit(X + OFFSET, Y, request.param, options)


@pytest.fixture(scope="module")
def dense(fit):
    """The fit's twin, built from what `describe` reports."""
    description = fit.describe()
    learned = description["hyperparameters"]
    terms = [
        term | {key: learned[f"{term['name']}.{key}"] for key in ("variance", "length_scale")}
        for term in TREE["terms"]
    ]
    inputs = description["pseudo_inputs"]
    z = np.array([point["x"] - OFFSET for point in inputs]) if inputs else None
    h = np.array([point["uncertainty"] + JITTER * Y.var() for point in inputs])

    def basis(x):
        t = 2 * x / X[-1] - 1
        return Y.std() * np.array([t**0, 3**0.5 * t, 5**0.5 * (3 * t**2 - 1) / 2])

    return reference.Dense(total(*terms), X, Y - Y.mean(), basis, noise_variance(fit), z, h)


def noise_variance(fit):
    return fit.describe()["hyperparameters"]["noise.variance"]


def test_prediction_and_likelihood_match_the_dense_twin(fit, dense):
    mean, covariance = dense.posterior(NEW)
    expected = mean + Y.mean(), covariance.diagonal() + noise_variance(fit)
    np.testing.assert_allclose(fit.predict(NEW + OFFSET), expected, rtol=1e-6)
    assert fit.describe()["log_marginal_likelihood"] == pytest.approx(dense.log_likelihood())


def test_a_long_prediction_equals_its_pieces(fit):
    x = np.linspace(490, 530, 40_000)
    np.testing.assert_allclose(np.array(fit.predict(x))[:, -7:], fit.predict(x[-7:]))
    assert np.shape(fit.predict(x[:0])) == (2, 0)


def test_leave_one_out_matches_leaving_each_out(fit, dense):
    mean, variance = np.transpose([dense.left_out(i) for i in range(len(X))])
    np.testing.assert_allclose(fit.leave_one_out(), (mean + Y.mean(), variance), rtol=1e-6)


def test_components_add_up_and_the_mean_is_the_reported_polynomial(fit):
    components = fit.components(NEW + OFFSET)
    assert [part.name for part in components] == ["mean", "smooth", "rough"]
    np.testing.assert_allclose(sum(part.mean for part in components), fit.predict(NEW + OFFSET)[0])
    learned = fit.describe()["hyperparameters"]
    coefficients = [learned[f"mean.{name}"] for name in ("quadratic", "linear", "constant")]
    np.testing.assert_allclose(components[0].mean, np.polyval(coefficients, NEW))


def test_a_components_band_matches_the_dense_twin(fit, dense):
    term = dense.tree["terms"][0]
    cross = reference.covariance(term, NEW, X if dense.z is None else dense.z)
    if dense.z is not None:
        inner = reference.covariance(dense.tree, dense.z, dense.z) + np.diag(dense.h)
        cross = cross @ np.linalg.solve(inner, reference.covariance(dense.tree, dense.z, X))
    expected = term["variance"] - (cross @ np.linalg.solve(dense.matrix, cross.T)).diagonal()
    np.testing.assert_allclose(fit.components(NEW + OFFSET)[1].variance, expected, rtol=1e-6)


@pytest.mark.parametrize("prior", [False, True])
def test_paths_have_the_joint_distribution(fit, dense, prior):
    mean, covariance = (0, dense.prior(NEW)) if prior else dense.posterior(NEW)
    factor = np.linalg.cholesky(covariance + noise_variance(fit) * np.eye(len(NEW)))
    paths = fit.sample(NEW + OFFSET, 20_000, np.random.default_rng(0), prior=prior)
    white = np.linalg.solve(factor, (paths - mean - Y.mean()).T)
    np.testing.assert_allclose(white @ white.T / len(paths), np.eye(len(NEW)), atol=0.04)


def test_next_observations_condition_on_earlier_picks(fit, dense):
    candidates = np.linspace(-1, 30, 50)
    picks, gains = fit.next_observations(candidates + OFFSET, 4)
    _, covariance = dense.posterior(candidates)
    for i, (pick, gain) in enumerate(zip(picks, gains, strict=True)):
        variance = covariance.diagonal()
        assert variance[pick] == pytest.approx(np.delete(variance, picks[:i]).max())
        assert gain == pytest.approx(np.log(1 + variance[pick] / noise_variance(fit)) / 2)
        row = covariance[pick]
        covariance = covariance - np.outer(row, row) / (row[pick] + noise_variance(fit))
    assert sorted(fit.next_observations(candidates[:3], 10)[0]) == [0, 1, 2]


def test_a_stored_fit_gives_identical_numbers(fit):
    state = json.loads(json.dumps(fit.state(), default=np.ndarray.tolist))
    restored = gp.restore(X + OFFSET, Y, state)
    np.testing.assert_array_equal(restored.predict(NEW), fit.predict(NEW))
    assert json.dumps(restored.describe(), allow_nan=False) == json.dumps(fit.describe())
    with pytest.raises(DataError, match="another version"):
        gp.restore(X, Y, state | {"version": 0})


def test_oversized_questions_are_refused(fit):
    with pytest.raises(DataError, match="at most 4,000"):
        fit.sample(np.arange(4001.0), 1, np.random.default_rng(0))
    with pytest.raises(DataError, match="too many candidates"):
        fit.next_observations(np.arange(1e6), 100)
