"""Covariance functions of one input, and their sums and products."""

from core.gp.kernels.base import Kernel, Pairs
from core.gp.kernels.tree import parse_kernel

__all__ = ["Kernel", "Pairs", "parse_kernel"]
