"""Slow, dense twins of the GP core, written from the formulas and sharing no code with it."""

import numpy as np
from scipy import special, stats


def covariance(tree, a, b):
    """The matrix of a kernel tree that gives all its values."""
    kind, r = tree["type"], np.abs(a[:, None] - b)
    if kind in ("sum", "product"):
        parts = [covariance(term, a, b) for term in tree["terms"]]
        return np.sum(parts, axis=0) if kind == "sum" else np.prod(parts, axis=0)
    scaled = r / tree.get("length_scale", 1)
    match kind:
        case "constant":
            shape = np.ones_like(r)
        case "linear":
            shape = np.outer(a, b)
        case "squared_exponential":
            shape = np.exp(-(scaled**2) / 2)
        case "rational_quadratic":
            shape = (1 + scaled**2 / (2 * tree["alpha"])) ** -tree["alpha"]
        case "ornstein_uhlenbeck":
            shape = np.exp(-scaled)
        case "periodic":
            shape = np.exp(-2 * (np.sin(np.pi * r / tree["period"]) / tree["smoothness"]) ** 2)
        case "locally_periodic":
            periodic = covariance(tree | {"type": "periodic", "variance": 1}, a, b)
            shape = np.exp(-(scaled**2) / 2) * periodic
        case "matern":
            nu = tree["nu"]
            s = np.sqrt(2 * nu) * np.where(r > 0, scaled, 1)
            shape = np.where(
                r > 0, 2 ** (1 - nu) / special.gamma(nu) * s**nu * special.kv(nu, s), 1
            )
    return tree["variance"] * shape


def uncertainty(model, values, z):
    if model == "spgp":
        return np.zeros(len(z))
    if model == "spgp-hs":
        return values
    h = values[0] * (1 + np.sin(2 * np.pi * values[1] * z + values[2])) / 2
    if model == "spgp-rbfsin-hs":
        h *= np.exp(-((z - values[4:]) ** 2) / (2 * values[3] ** 2))
    return h


class Dense:
    """A GP with N × N matrices. With `z` and `h`, the data's covariance is the SPGP's."""

    def __init__(self, tree, x, y, basis, noise_variance, z=None, h=None):
        self.tree, self.x, self.y, self.basis, self.z, self.h = tree, x, y, basis, z, h
        self.matrix = self.cross(x)
        np.fill_diagonal(self.matrix, self.prior(x).diagonal() + noise_variance)

    def prior(self, x):
        return covariance(self.tree, x, x) + self.basis(x).T @ self.basis(x)

    def cross(self, x):
        """The covariance of the latent function at `x` with the data."""
        if self.z is None:
            kernel = covariance(self.tree, x, self.x)
        else:
            inner = covariance(self.tree, self.z, self.z) + np.diag(self.h)
            right = np.linalg.solve(inner, covariance(self.tree, self.z, self.x))
            kernel = covariance(self.tree, x, self.z) @ right
        return kernel + self.basis(x).T @ self.basis(self.x)

    def log_likelihood(self):
        return stats.multivariate_normal(cov=self.matrix).logpdf(self.y)

    def posterior(self, x):
        cross = self.cross(x)
        gain = np.linalg.solve(self.matrix, cross.T).T
        return gain @ self.y, self.prior(x) - gain @ cross.T

    def left_out(self, i):
        others = np.arange(len(self.y)) != i
        gain = np.linalg.solve(self.matrix[others][:, others], self.matrix[others, i])
        return gain @ self.y[others], self.matrix[i, i] - gain @ self.matrix[others, i]


def finite_differences(function, values, step=1e-6):
    shifts = step * np.eye(len(values))
    return np.array([function(values + s) - function(values - s) for s in shifts]) / (2 * step)
