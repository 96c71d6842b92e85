"""Gaussian-process regression on one input: exact, and sparse with input-dependent noise."""

from core.gp.fitting import fit
from core.gp.kernels import parse_kernel
from core.gp.options import MODELS, Options, check_options
from core.gp.result import Component, Fit, restore
from core.gp.spectrum import Periodogram, find_cycle, periodogram

__all__ = [
    "MODELS",
    "Component",
    "Fit",
    "Options",
    "Periodogram",
    "check_options",
    "find_cycle",
    "fit",
    "parse_kernel",
    "periodogram",
    "restore",
]
