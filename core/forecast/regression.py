"""The effects' coefficients, by generalised least squares through the filter."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from core.arrays import Bools, Floats, Ints
from core.errors import FitError
from core.forecast.blocks import HOLIDAYS, Block
from core.forecast.design import Design
from core.forecast.survey import Survey
from core.forecast.system import System
from core.forecast.tuning import Tuning

_SPARSE_DEGREES, _SPARSE_SHARE = 2.0, 0.5  # a Student-t on this share of its block's variance


@dataclass(frozen=True)
class CoefficientPrior:
    block: Ints  # (p,) each column's block
    mean: Floats  # (p,)
    guesses: Floats  # (blocks,) of the coefficients' variance
    evidence: float  # what a guess is worth, in coefficients
    learned: Bools  # (blocks,)
    sparse: Bools  # (p,)
    roles: Floats  # (p, 3) selects every column, those of the main seasons, and the holidays'

    @classmethod
    def of(cls, blocks: list[Block], survey: Survey, tuning: Tuning) -> "CoefficientPrior":
        block = np.repeat(np.arange(len(blocks)), [b.columns.shape[1] for b in blocks])
        mean = np.array([b.mean for b in blocks])[block]
        mean[0] = survey.latent.mean()
        # A strong day is likely to differ more between weekdays than the noise alone suggests.
        seasonal = survey.scale + tuning.profile_share * survey.profile.var()
        units = [seasonal if b.main_season else survey.scale if b.learned else 1.0 for b in blocks]
        return cls(
            block,
            mean,
            np.array([b.variance for b in blocks]) * units,
            tuning.effect_evidence,
            np.array([b.learned for b in blocks]),
            np.array([b.sparse for b in blocks])[block],
            np.array([(1, b.main_season, b.part == HOLIDAYS) for b in blocks], float)[block],
        )

    def updated(self, squares: Floats, determined: Floats) -> Floats:
        """(p,) MacKay's update of the variances, from how far the data fix each coefficient."""
        pooled = np.bincount(self.block, squares) + self.evidence * self.guesses
        pooled /= np.bincount(self.block, determined) + self.evidence
        shared = np.where(self.learned, pooled, self.guesses)[self.block]
        own = (squares + _SPARSE_DEGREES * _SPARSE_SHARE * shared) / (determined + _SPARSE_DEGREES)
        return np.where(self.sparse, own, shared)


@dataclass(frozen=True)
class Regression:
    coefficients: Floats  # (p,)
    root: Floats  # (p, p) their covariance is rootᵀ root
    variances: Floats  # (p,) the prior variances that were used
    freedom: float  # the effective number of coefficients
    column_states: Floats  # (d, p) the last state, had each column been the series
    state: Floats  # (d,) the last state
    log_evidence: float


def regress(
    system: System,
    design: Design,
    y: Floats,
    prior: CoefficientPrior,
    variances: Floats,
    rounds: int,
) -> Regression:
    """The coefficients' posterior, after `rounds` of updating their prior variances."""
    p = len(prior.mean)
    gram, states = np.zeros((p + 1, p + 1)), np.zeros((len(system.rates), p + 1))
    for rows, piece in design:
        columns = np.empty((len(piece), p + 1))
        columns[:, :p] = piece
        columns[:, p] = y[rows] - columns[:, :p] @ prior.mean
        system.innovate(columns, rows, states)
        columns *= np.sqrt(system.precisions[rows, None])
        gram += columns.T @ columns

    for remaining in range(rounds, -1, -1):
        precisions = 1 / variances
        factor, failed = lapack.dpotrf(gram[:p, :p] + np.diag(precisions), lower=True)
        if failed:
            raise FitError("the effects cannot be told apart; drop regressors that repeat others")
        root = lapack.dtrtri(factor, lower=True)[0]
        projected = root @ gram[:p, p]
        shift = projected @ root
        determined = 1 - np.einsum("ij,ij->j", root, root) * precisions
        if remaining:
            variances = prior.updated(shift**2, determined)

    log_determinant = np.log(factor.diagonal() ** 2 / precisions).sum()
    log_determinant += np.log(2 * np.pi / system.precisions).sum()
    return Regression(
        prior.mean + shift,
        root,
        variances,
        float(determined.sum()),
        states[:, :p],
        states[:, p] - states[:, :p] @ shift,
        -0.5 * float(gram[p, p] - projected @ projected + log_determinant),
    )
