"""The linear-time recursions against a Gaussian process written with whole matrices."""

from dataclasses import astuple, replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from core.forecast import Settings
from core.forecast.learning import learn, score
from core.forecast.posterior import Posterior
from core.forecast.problem import Problem
from core.forecast.process import Term
from core.forecast.statespace import StateSpace
from core.forecast.system import System
from tests.core.forecast.simulated import START, counts, dated, weekly_rate


def covariance(x, loadings, system, volatility, shocks):
    """Each point renews the states, and what it adds fades from then on."""
    total = np.zeros((len(x), len(x)))
    for t, step in enumerate(np.diff(x, prepend=-np.inf)):
        kept = np.exp(-step * system.rates)
        added = volatility[t] * system.stationary * (1 - np.outer(kept, kept))
        added += np.diag(np.pad(shocks[t], (0, len(kept) - shocks.shape[1])))
        reach = loadings[t:] * np.exp(-np.outer(x[t:] - x[t], system.rates))
        total[t:, t:] += reach @ added @ reach.T
    return total


def observed_covariance(x, system):
    process = covariance(x, system.loadings, system, system.volatility, system.shocks)
    return process + np.diag(system.noise)


@pytest.fixture(scope="module")
def model():
    """A series with gaps, a holiday, an outlier and a shift of level."""
    y = counts(weekly_rate(90) * np.where(np.arange(90) < 60, 1, 2))
    y[30] *= 20
    kept = np.delete(np.arange(90), [10, 11, 12, 47])
    problem = Problem.of(dated(y[kept], START + kept), Settings(country="US"), {})
    return Posterior.given(problem, learn(problem))


def effects_prior(model):
    prior = model.problem.prior
    return prior.mean, np.diag(model.regression.variances)


def dense_posterior(model, query, loadings, columns):
    """The mean and covariance of some states plus some effects, at the queries."""
    system, x, n = model.linear.system, model.problem.at.x, len(model.problem.at.x)
    order = np.argsort(np.r_[x, query.x], kind="stable")
    joint = covariance(
        np.r_[x, query.x][order],
        np.r_[system.loadings, loadings][order],
        system,
        np.r_[system.volatility, query.volatility][order],
        np.r_[system.shocks, np.zeros((len(query.x), 3))][order],
    )[np.ix_(np.argsort(order), np.argsort(order))]
    design = np.r_[model.problem.design.pieces[0], query.design.pieces[0] * columns]
    mean, spread = effects_prior(model)
    joint += design @ spread @ design.T
    weights = np.linalg.solve(joint[:n, :n] + np.diag(system.noise), joint[:n, n:]).T
    expected = design[n:] @ mean + weights @ (model.linear.track.working - design[:n] @ mean)
    return expected, joint[n:, n:] - weights @ joint[:n, n:]


def test_the_example_has_an_outlier_and_a_shock(model):
    assert StateSpace(model).outliers.sum() == 1
    assert model.linear.system.shocks.max() > 0.1


def test_tracking_factorises_the_model_that_it_reports(model):
    system = model.linear.system
    again = System.factorised(*astuple(system)[:-2])
    np.testing.assert_allclose(again.gains, system.gains, atol=1e-12)
    np.testing.assert_allclose(again.precisions, system.precisions)


def test_solves_and_their_diagonal(model):
    system, y = model.linear.system, model.linear.track.working
    inverse = np.linalg.inv(observed_covariance(model.problem.at.x, system))
    np.testing.assert_allclose(system.smooth(y).weights, inverse @ y, atol=1e-7)
    np.testing.assert_allclose(system.information().diagonal, inverse.diagonal())


def test_draws_are_normal_numbers_through_the_cholesky_factor(model):
    system = model.linear.system
    factor = np.linalg.cholesky(observed_covariance(model.problem.at.x, system))
    expected = factor @ np.random.default_rng(0).standard_normal((len(factor), 3))
    np.testing.assert_allclose(system.draw(3, np.random.default_rng(0)), expected, atol=1e-9)


def test_marginal_likelihood(model):
    design, (mean, spread) = model.problem.design.pieces[0], effects_prior(model)
    total = (
        observed_covariance(model.problem.at.x, model.linear.system) + design @ spread @ design.T
    )
    expected = multivariate_normal(design @ mean, total).logpdf(model.linear.track.working)
    assert StateSpace(model).describe()["log_marginal_likelihood"] == pytest.approx(expected)


@pytest.mark.parametrize("x", [[90.0], [50.0, -3.0, 200.0, 89.0, 0.0, 30.0]])
def test_predictions(model, x):
    query = model.query(np.array(x), {})
    mean, spread = dense_posterior(model, query, query.emission.loadings, 1)
    found = model.predict(query)
    np.testing.assert_allclose(found.mean, mean, rtol=1e-7)
    np.testing.assert_allclose(found.variance, spread.diagonal() + query.noise, rtol=1e-5)


def test_a_component(model):
    query = model.query(np.array([5.0, 14.0, 95.0]), {})
    loadings = query.emission.loadings * (np.arange(query.emission.loadings.shape[1]) >= 5)
    mean, spread = dense_posterior(model, query, loadings, model.columns_of("weekly"))
    (weekly,) = (part for part in StateSpace(model).components(query) if part.name == "weekly")
    np.testing.assert_allclose(weekly.mean, mean, atol=1e-7)
    np.testing.assert_allclose(weekly.variance, spread.diagonal(), rtol=1e-5)


@pytest.mark.parametrize("x", [[11.0, 12, 90, 91, 130, 137], [137.0, 90, 91, 91, 130]])
def test_paths_have_the_posterior_correlation(model, x):
    query = model.query(np.array(x), {})
    mean, spread = dense_posterior(model, query, query.emission.loadings, 1)
    spread += np.diag(query.noise + query.emission.dispersion * np.exp(-mean))
    scores = StateSpace(model).scores(query, 20_000, np.random.default_rng(0))
    sd = np.sqrt(spread.diagonal())
    np.testing.assert_allclose(np.cov(scores.T), spread / np.outer(sd, sd), atol=0.03)


def test_gradient_against_finite_differences(model):
    problem, estimate, system = model.problem, model.estimate, model.linear.system
    residuals = model.linear.track.working - problem.design @ model.regression.coefficients
    white = estimate.variances[Term.NOISE] * estimate.noisiness[problem.at.slot] * system.volatility

    def log_likelihood(change):
        changed = replace(
            system,
            stationary=problem.process.stationary(estimate.variances * np.exp(change)),
            noise=system.noise
            + white * np.expm1(change[Term.NOISE])
            + model.linear.track.counting * np.expm1(change[Term.NOISE + 1]),
        )
        return multivariate_normal(cov=observed_covariance(problem.at.x, changed)).logpdf(residuals)

    expected = [(log_likelihood(h) - log_likelihood(-h)) / 2e-4 for h in 1e-4 * np.eye(8)]
    known = replace(model.regression, freedom=0.0)
    found = score(problem, estimate, model.linear, known, np.ones(len(residuals)))
    np.testing.assert_allclose(found.gradient, expected, atol=1e-5)
