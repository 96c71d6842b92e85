"""The posterior of the noise-free function, and of its parts. x is measured from the origin."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.gp.design import Design
from core.gp.kernels import Kernel, Pairs
from core.gp.solver import Posterior

_CHUNK_CELLS = 2**18  # kernel values held at once


@dataclass(frozen=True)
class Latent:
    """The sum of a kernel's function and the polynomial mean, either of which may be left out."""

    design: Design
    posterior: Posterior
    kernel: Kernel | None
    values: Floats
    with_mean: bool = True

    def parts(self) -> dict[str, "Latent"]:
        """The polynomial mean and each term of the kernel, by name (section 3.3)."""
        parts = {"mean": replace(self, kernel=None)}
        for term, own in self.design.kernel.terms():
            parts[term.name] = replace(self, kernel=term, values=self.values[own], with_mean=False)
        return parts

    def moments(self, x: Floats) -> tuple[Floats, Floats]:
        """The mean and variance at each x."""
        means, variances = [], []
        for chunk in self._chunks(x):
            features = self._features(chunk)
            variance = (features[len(self.posterior.inputs) :] ** 2).sum(axis=0)
            if self.kernel:
                self.kernel.add_covariance(self.values, Pairs.diagonal(chunk), variance)
            variances.append(variance - ((self.posterior.reduction @ features) ** 2).sum(axis=0))
            means.append(self.posterior.weights @ features)
        return np.concatenate(means), np.maximum(np.concatenate(variances), 0)

    def prior_covariance(self, rows: Floats, columns: Floats) -> Floats:
        covariance = self._basis(rows).T @ self._basis(columns)
        if self.kernel:
            self.kernel.add_covariance(self.values, Pairs.grid(rows, columns), covariance.ravel())
        return covariance

    def explained(self, x: Floats) -> Floats:
        """E (R, n), where the data has lowered the covariance of x by EᵀE."""
        return np.hstack([self.posterior.reduction @ self._features(c) for c in self._chunks(x)])

    def _chunks(self, x: Floats) -> list[Floats]:
        x = np.ascontiguousarray(x, np.float64)
        return np.array_split(x, 1 + len(x) * len(self.posterior.weights) // _CHUNK_CELLS)

    def _basis(self, x: Floats) -> Floats:
        return self.with_mean * self.design.basis(x)

    def _features(self, x: Floats) -> Floats:
        inputs = self.posterior.inputs
        features = np.zeros((len(self.posterior.weights), len(x)))
        if self.kernel:
            own = features[: len(inputs)].ravel()
            self.kernel.add_covariance(self.values, Pairs.grid(inputs, x), own)
        features[len(inputs) :] = self._basis(x)
        return features
