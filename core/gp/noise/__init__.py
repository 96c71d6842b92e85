"""The sparse models, which differ only in their noise function. A new one is registered here."""

from core.gp.noise.base import NoiseFunction
from core.gp.noise.free import Free
from core.gp.noise.rbf_sine import RbfSine
from core.gp.noise.sine import Sine

NOISE_FUNCTIONS: dict[str, NoiseFunction] = {
    "spgp": NoiseFunction(),
    "spgp-hs": Free(),
    "spgp-sin-hs": Sine(),
    "spgp-rbfsin-hs": RbfSine(),
}

__all__ = ["NOISE_FUNCTIONS", "NoiseFunction"]
