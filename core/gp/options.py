"""What a caller may ask for, and the limits on it."""

from dataclasses import dataclass

from core.arrays import PlainData
from core.gp.noise import NOISE_FUNCTIONS

EXACT = "gp"
# Each name that may be asked for, with the models among which AIC then chooses.
MODELS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in (EXACT, *NOISE_FUNCTIONS)},
    "spgp-func-hs": ("spgp-sin-hs", "spgp-rbfsin-hs"),
    "auto": (EXACT, *NOISE_FUNCTIONS),
}
MEAN_DEGREES = {"constant": 0, "linear": 1, "quadratic": 2}

MAX_EXACT_POINTS = 2_000
MAX_PSEUDO_INPUTS = 500
MAX_SPARSE_CELLS = 50_000_000  # points times pseudo-inputs: 400 MB
MAX_SAMPLE_POINTS = 4_000


@dataclass(frozen=True)
class Options:
    kernel: PlainData | None = None  # a tree for `parse_kernel`; None is the four-part kernel
    mean: str = "constant"
    pseudo_inputs: int | None = None
    noise: PlainData | None = None  # starting values of the noise function, by name
    seasons: tuple[float, ...] = ()  # periods that the calendar suggests, in the units of x
    start: PlainData | None = None  # an earlier fit's state, to go on from
    seed: int = 0
