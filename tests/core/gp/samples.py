"""Kernel trees and simulated series that the GP tests share."""

import numpy as np

from core.gp import parse_kernel
from core.gp.parameters import Layout
from core.gp.scales import Scales

SE = {"type": "squared_exponential", "variance": 1.3, "length_scale": 4.0}
RQ = {"type": "rational_quadratic", "variance": 0.8, "length_scale": 2.5, "alpha": 0.7}
OU = {"type": "ornstein_uhlenbeck", "variance": 0.5, "length_scale": 6.0}
PERIODIC = {"type": "periodic", "variance": 0.9, "period": 3.3, "smoothness": 1.2}
LINEAR = {"type": "linear", "variance": 0.01}
CONSTANT = {"type": "constant", "variance": 0.4}


def matern(nu):
    return {"type": "matern", "variance": 1.1, "length_scale": 3.0, "nu": nu}


def total(*terms):
    return {"type": "sum", "terms": list(terms)}


def product(*terms):
    return {"type": "product", "terms": list(terms)}


MIXED = total(RQ, OU, product(SE, PERIODIC), LINEAR)


def build(tree):
    """The kernel, and the values that the tree gives."""
    kernel = parse_kernel(tree)
    scales = Scales.of(np.arange(10.0), np.arange(10.0))
    return kernel, Layout(kernel.parameters(scales)).centre


def scatter(points, seed=0):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.uniform(0, 20, points))
    x[0] = 0
    return x, np.sin(x) + 0.1 * x + 0.3 * rng.standard_normal(points)


def weekly(points, seed=0):
    """Days, their expected values and noisy observations of them."""
    x = np.arange(float(points))
    truth = 100 + 0.05 * x + np.array([8, 12, 11, 9, 2, -20, -22])[np.arange(points) % 7]
    return x, truth, truth + 2 * np.random.default_rng(seed).standard_normal(points)


def calm_then_wild(points, seed=0):
    """A curve whose noise has a deviation of 0.05 below x = 0.4 and of 0.6 above."""
    rng = np.random.default_rng(seed)
    x = np.sort(rng.random(points))
    return x, np.sin(7 * x) + np.where(x < 0.4, 0.05, 0.6) * rng.standard_normal(points)
