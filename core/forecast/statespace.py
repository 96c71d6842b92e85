"""The default model: the shared layer's own posterior, asked what any model is asked."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from core.arrays import Bools, Floats, Ints, PlainData
from core.forecast import paths
from core.forecast.blocks import LINE, TREND
from core.forecast.posterior import Posterior, Query
from core.forecast.predictive import Latent
from core.forecast.process import Term
from core.forecast.settings import AUTO
from core.forecast.shape import Shape
from core.gp import Component


@dataclass(frozen=True)
class StateSpace:
    layer: Posterior

    name = AUTO

    @property
    def shape(self) -> Shape:
        return self.layer.shape

    @property
    def outliers(self) -> Bools:
        return self.layer.linear.track.outliers

    def predict(self, query: Query) -> Latent:
        return self.layer.predict(query)

    def leave_one_out(self) -> Latent:
        """Each fitted point given the others; one that began a shock, given those before it."""
        (emission, track, system), residuals = self.layer.linear, self.layer.residuals
        shock = (track.shocks * emission.loadings[:, : track.shocks.shape[1]] ** 2).sum(axis=1)
        began, precision = shock > track.excess, system.information().diagonal
        one_step = system.innovate(residuals[:, None].copy())[:, 0]
        errors = np.where(began, one_step, system.smooth(residuals).weights / precision)
        variance = np.where(began, 1 / system.precisions - shock, 1 / precision) - system.noise
        variance = np.maximum(variance, 0) + emission.white * system.volatility
        return Latent(track.working - errors, variance, emission.dispersion)

    def components(self, query: Query) -> list[Component]:
        """Each part's fixed effects together with the states that drift around them."""
        layer, blocks = self.layer, self.layer.problem.design.blocks
        terms = {TREND: [Term.LEVEL, Term.SLOPE]}
        terms |= {term.label: [term] for term in (Term.MEDIUM_TERM, Term.SHORT_TERM)}
        season = next((block.part for block in blocks if block.main_season), TREND)
        terms[season] = [*terms.get(season, []), Term.SEASON_STRENGTH, Term.SEASON_SHAPE]
        components = []
        for name in dict.fromkeys([*terms, *(b.part for b in blocks if b.part != LINE)]):
            states = layer.problem.process.membership[:, terms.get(name, [])].sum(axis=1)
            columns = layer.columns_of(name, LINE) if name == TREND else layer.columns_of(name)
            moments = layer.part(query, query.emission.loadings * states, columns)
            components.append(Component(name, *moments))
        return components

    def scores(self, query: Query, count: int, rng: Generator) -> Floats:
        """Joint standard normal draws (count, Q), correlated as the observations are."""
        latent = self.predict(query)
        draws = paths.posterior_deviations(self.layer, query, count, rng).T
        draws += np.sqrt(query.noise + latent.counting) * rng.standard_normal(draws.shape)
        return draws / np.sqrt(latent.variance + latent.counting)

    def prior_paths(self, query: Query, count: int, rng: Generator) -> Floats:
        """Around the fitted effects, with no regard to where the series has wandered."""
        draws = paths.prior_deviations(self.layer, query, count, rng).T
        noise = np.sqrt(query.noise) * rng.standard_normal(draws.shape)
        return query.emission.effects + draws + noise

    def next_observations(self, query: Query, count: int) -> tuple[Ints, Floats]:
        noise = query.noise + self.predict(query).counting
        planned, picks, gains = np.full(len(noise), np.inf), [], []
        for _ in range(min(count, len(noise))):
            variance = self.layer.interleave(query, query.emission.loadings, planned).variance()
            gain = np.where(np.isinf(planned), 0.5 * np.log1p(variance / noise), -1)
            picks.append(gain.argmax())
            gains.append(gain.max())
            planned[picks[-1]] = noise[picks[-1]]
        return np.array(picks), np.array(gains)

    def describe(self) -> PlainData:
        problem = self.layer.problem
        evidence = self.layer.regression.log_evidence
        evidence -= len(problem.steps) * float(np.log(problem.transform.stretch))
        summary = {
            "model": self.name,
            "log_marginal_likelihood": evidence,
            "aic": 2 * (len(Term) + int(problem.prior.learned.sum()) - evidence),
        }
        details = {"hyperparameters": self._hyperparameters(), "pseudo_inputs": []}
        return {**summary, **details, "candidates": [summary]}

    def state(self) -> None:
        """It keeps nothing beyond what the layer does."""

    def _hyperparameters(self) -> dict[str, float]:
        process, transform = self.layer.problem.process, self.layer.problem.transform
        variances, named = self.layer.estimate.variances.tolist(), {}
        for term, states in zip(Term, process.membership.T, strict=False):
            if states.any():
                scale = 1 if term is Term.SEASON_STRENGTH else transform.stretch**2
                rate = float(process.rates[states > 0].max())
                named[f"{term.label}.variance"] = variances[term] * scale
                named[f"{term.label}.length_scale"] = process.unit / rate
        named["noise.variance"] = variances[Term.NOISE] * transform.stretch**2
        if transform.counted:
            named["noise.dispersion"] = variances[Term.DISPERSION] * transform.unit
        return named
