import GPy
import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from core.gp.exact import ExactSolver
from core.gp.noise import NOISE_FUNCTIONS
from core.gp.solver import Observations
from core.gp.sparse import SparseSolver
from tests.core.gp import reference
from tests.core.gp.samples import (
    MIXED,
    OU,
    PERIODIC,
    RQ,
    SE,
    build,
    matern,
    product,
    scatter,
    total,
)

NOISE_VARIANCE, JITTER = 0.2, 1e-6
Z = np.linspace(0.4, 19.3, 9)
NOISE_VALUES = {
    "spgp": [],
    "spgp-hs": np.linspace(0.1, 0.9, len(Z)),
    "spgp-sin-hs": [0.6, 0.13, 0.4],
    "spgp-rbfsin-hs": [0.6, 0.13, 0.4, 2.0, *(Z + np.linspace(-2, 3, len(Z)))],
}
each_sparse_model = pytest.mark.parametrize("model", NOISE_FUNCTIONS)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """So that these short series span several blocks."""
    monkeypatch.setattr("core.gp.solver._BLOCK_CELLS", 1)


def line(x):
    return np.array([np.ones(len(x)), x / 20])


def observations(points, with_mean=True):
    x, y = scatter(points)
    return Observations(x, y, line(x) if with_mean else np.zeros((0, points)))


def sparse(data, tree, model="spgp", z=Z, jitter=JITTER):
    """A function from values to the solver, and the values that the tree gives."""
    kernel, values = build(tree)
    noise = NOISE_FUNCTIONS[model]
    values = np.concatenate([values, [NOISE_VARIANCE], NOISE_VALUES[model], z])
    return lambda v: SparseSolver(data, kernel, noise, v, len(z), jitter), values


def exact(data, tree):
    kernel, values = build(tree)
    return lambda v: ExactSolver(data, kernel, v), np.append(values, NOISE_VARIANCE)


def predict(solver, tree, x):
    kernel, values = build(tree)
    posterior = solver.posterior()
    features = kernel.matrix(values, posterior.inputs, x)
    explained = ((posterior.reduction @ features) ** 2).sum(axis=0)
    return posterior.weights @ features, kernel.matrix(values, x, x).diagonal() - explained


@each_sparse_model
def test_sparse_likelihood_matches_the_dense_formula(model):
    data = observations(150)
    solve, values = sparse(data, MIXED, model)
    h = reference.uncertainty(model, np.array(NOISE_VALUES[model]), Z) + JITTER
    dense = reference.Dense(MIXED, data.x, data.y, line, NOISE_VARIANCE, Z, h)
    assert solve(values).log_likelihood == pytest.approx(dense.log_likelihood(), rel=1e-10)


@pytest.mark.parametrize("model", ["gp", *NOISE_FUNCTIONS])
def test_gradient_matches_finite_differences(model):
    if model == "gp":
        solve, values = exact(observations(100), MIXED)
    else:
        solve, values = sparse(observations(150), MIXED, model)
    expected = reference.finite_differences(lambda v: -solve(v).log_likelihood, values)
    np.testing.assert_allclose(solve(values).gradient(), expected, rtol=1e-5, atol=1e-4)


def test_pseudo_inputs_at_the_data_give_the_exact_gp():
    data, new = observations(60, with_mean=False), np.linspace(-2, 25, 40)
    solve, values = sparse(data, MIXED, z=data.x, jitter=1e-12)
    solve_exactly, exact_values = exact(data, MIXED)
    ours, theirs = solve(values), solve_exactly(exact_values)
    assert ours.log_likelihood == pytest.approx(theirs.log_likelihood, rel=1e-9)
    np.testing.assert_allclose(predict(ours, MIXED, new), predict(theirs, MIXED, new), atol=1e-8)
    np.testing.assert_allclose(ours.gradient()[: len(exact_values)], theirs.gradient(), rtol=1e-6)


def test_exact_gp_matches_scikit_learn():
    tree = total(RQ, OU, product(SE, PERIODIC), matern(2.5), matern(0.8))
    kernel = (
        0.8 * kernels.RationalQuadratic(2.5, alpha=0.7)
        + 0.5 * kernels.Matern(6.0, nu=0.5)
        + 1.3 * 0.9 * kernels.RBF(4.0) * kernels.ExpSineSquared(1.2, periodicity=3.3)
        + 1.1 * kernels.Matern(3.0, nu=2.5)
        + 1.1 * kernels.Matern(3.0, nu=0.8)
    )
    data, new = observations(80, with_mean=False), np.linspace(-2, 25, 40)
    peer = GaussianProcessRegressor(kernel, alpha=NOISE_VARIANCE, optimizer=None)
    mean, deviation = peer.fit(data.x[:, None], data.y).predict(new[:, None], return_std=True)
    solve, values = exact(data, tree)
    assert solve(values).log_likelihood == pytest.approx(peer.log_marginal_likelihood(), rel=1e-10)
    np.testing.assert_allclose(predict(solve(values), tree, new), (mean, deviation**2), atol=1e-9)


def test_spgp_matches_gpys_fitc():
    tree = total(RQ, OU, product(SE, PERIODIC))
    # GPy's rational quadratic folds α into the length scale, and its periodic one is half ours.
    kernel = (
        GPy.kern.RatQuad(1, 0.8, 2.5 * 0.7**0.5, power=0.7)
        + GPy.kern.OU(1, 0.5, 6.0)
        + GPy.kern.RBF(1, 1.3, 4.0) * GPy.kern.StdPeriodic(1, 0.9, period=3.3, lengthscale=0.6)
    )
    data, new = observations(150, with_mean=False), np.linspace(-2, 25, 40)
    peer = GPy.core.SparseGP(
        data.x[:, None],
        data.y[:, None],
        Z[:, None],
        kernel,
        GPy.likelihoods.Gaussian(variance=NOISE_VARIANCE),
        inference_method=GPy.inference.latent_function_inference.FITC(const_jitter=JITTER),
    )
    solve, values = sparse(data, tree)
    ours = solve(values)
    assert ours.log_likelihood == pytest.approx(peer.log_likelihood().item(), rel=1e-9)
    expected = np.squeeze(peer.predict_noiseless(new[:, None]))
    np.testing.assert_allclose(predict(ours, tree, new), expected, atol=1e-7)
    np.testing.assert_allclose(-ours.gradient()[-len(Z) :], peer.Z.gradient[:, 0], atol=1e-6)
