"""The thesis's sampler (section 4.1), after Samo and Roberts (2014)."""

from core.intensity.mcmc.sampler import fit_by_sampling

__all__ = ["fit_by_sampling"]
