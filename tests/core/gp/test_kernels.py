import math

import numpy as np
import pytest

from core.errors import DataError
from core.gp import parse_kernel
from core.gp.kernels import Pairs, elementary
from core.gp.kernels.tree import LEAVES, MAX_DEPTH, MAX_NODES
from core.gp.scales import Scales
from tests.core.gp import reference
from tests.core.gp.samples import (
    CONSTANT,
    LINEAR,
    MIXED,
    OU,
    PERIODIC,
    RQ,
    SE,
    build,
    matern,
    product,
    total,
)

TREES = [
    *(SE, RQ, OU, PERIODIC, LINEAR, CONSTANT, MIXED),
    *(matern(nu) for nu in (0.5, 0.8, 1.5, 2.5, 7.0)),
    PERIODIC | {"type": "locally_periodic", "length_scale": 7.0},
    product(total(SE, CONSTANT), PERIODIC, LINEAR),
]
ROWS, COLUMNS = np.random.default_rng(0).uniform(-10, 10, (2, 19))
each_tree = pytest.mark.parametrize("tree", TREES, ids=lambda tree: tree["type"])


def test_every_registered_kernel_is_checked():
    assert set(LEAVES) <= {tree["type"] for tree in TREES}


@each_tree
def test_matrix_and_diagonal_match_the_formula(tree):
    kernel, values = build(tree)
    x = np.concatenate([ROWS, COLUMNS, [1e4]])
    expected = reference.covariance(tree, x, x)
    np.testing.assert_allclose(kernel.matrix(values, x, x), expected, rtol=1e-10, atol=1e-14)
    np.testing.assert_allclose(kernel.covariance(values, Pairs.diagonal(x)), expected.diagonal())


@each_tree
def test_gradients_match_finite_differences(tree):
    kernel, values = build(tree)
    weights = np.random.default_rng(1).standard_normal((len(ROWS), len(COLUMNS)))
    slope = np.zeros(weights.shape)
    gradient = kernel.gradient(values, Pairs.grid(ROWS, COLUMNS), weights.ravel(), slope.ravel())

    def weighted(values, rows):
        return (weights * kernel.matrix(values, rows, COLUMNS)).sum()

    in_values = reference.finite_differences(lambda v: weighted(v, ROWS), values)
    in_rows = reference.finite_differences(lambda rows: weighted(values, rows), ROWS)
    np.testing.assert_allclose(gradient, in_values, rtol=1e-6, atol=1e-6)
    np.testing.assert_allclose(slope.sum(axis=1), in_rows, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize(
    ("fast", "slow", "points"),
    [
        (elementary.exp, math.exp, np.linspace(-100, 0, 2001)),
        (elementary.log, math.log, 1 + np.geomspace(1e-12, 1e300, 2001)),
        (elementary.sin_pi, lambda t: math.sin(math.pi * t), np.linspace(-0.5, 0.5, 2001)),
    ],
)
def test_polynomials_match_the_c_library(fast, slow, points):
    np.testing.assert_allclose([*map(fast, points)], [*map(slow, points)], rtol=2e-14)


def test_only_a_products_first_factor_has_a_free_variance():
    tree = product({"type": "matern", "fixed": ["length_scale"]}, {"type": "matern"})
    parameters = parse_kernel(tree).parameters(Scales.of(np.arange(9.0), np.arange(9.0)))
    assert [p.name for p in parameters if p.spread] == ["matern.variance", "matern_2.length_scale"]
    assert parameters[2].value == 1


def nested(depth):
    return SE if depth == 1 else total(nested(depth - 1))


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ([], "kernel: expected an object"),
        ({"type": ["sum"]}, "kernel: expected an object"),
        (total(SE, {"type": "rbf"}), r"kernel.terms\[1\]: .*squared_exponential"),
        (total(), "kernel.terms: expected a list"),
        (total(product(SE | {"lengthscale": 1})), r"terms\[0\].terms\[0\].lengthscale: unknown"),
        *((SE | {"variance": bad}, "kernel.variance") for bad in (0, -1, "1", True, math.nan)),
        (SE | {"variance": 10**400}, "kernel.variance"),
        (matern(100), "kernel.nu: expected a number from 0.1 to 20"),
        (SE | {"spread": 1}, "kernel.spread: expected an object"),
        (SE | {"spread": {"variance": 11}}, "kernel.spread.variance"),
        (SE | {"fixed": ["period"]}, "kernel.fixed"),
        (SE | {"name": "noise"}, "kernel.name: 'noise' is taken"),
        (total(SE | {"name": "a"}, RQ | {"name": "a"}), r"terms\[1\].name: 'a' is taken"),
        (nested(MAX_DEPTH + 1), "at most"),
        (total(*[SE] * MAX_NODES), "at most"),
    ],
)
def test_a_bad_tree_is_refused_with_its_place(tree, message):
    with pytest.raises(DataError, match=message):
        parse_kernel(tree)


def test_trees_at_the_limits_are_accepted():
    assert parse_kernel(nested(MAX_DEPTH)).size == 2
    assert len(parse_kernel(total(*[SE] * (MAX_NODES - 1))).terms()) == MAX_NODES - 1
