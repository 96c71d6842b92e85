"""What a caller may ask for, and the limits on it."""

from dataclasses import dataclass

from core.arrays import PlainData
from core.errors import DataError
from core.gp.checks import POSITIVE, REAL, check_fields, read_number
from core.gp.kernels import parse_kernel
from core.gp.noise import NOISE_FUNCTIONS
from core.gp.parameters import Domain

EXACT = "gp"
# Each name that may be asked for, with the models among which AIC then chooses.
MODELS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in (EXACT, *NOISE_FUNCTIONS)},
    "spgp-func-hs": ("spgp-sin-hs", "spgp-rbfsin-hs"),
    "auto": (EXACT, *NOISE_FUNCTIONS),
}
AUTO_MEAN = "auto"
MEAN_DEGREES = {"constant": 0, "linear": 1, "quadratic": 2}

MAX_EXACT_POINTS = 2_000
MAX_PSEUDO_INPUTS = 500
MAX_CELLS = 50_000_000  # points times pseudo-inputs: 400 MB
MAX_SAMPLE_POINTS = 4_000


@dataclass(frozen=True)
class Options:
    kernel: PlainData | None = None  # a tree for `parse_kernel`; None is the four-part kernel
    mean: str = AUTO_MEAN
    pseudo_inputs: int | None = None
    noise: PlainData | None = None  # starting values of the noise function, by name
    seasons: tuple[float, ...] = ()  # periods that the calendar suggests, in the units of x
    start: PlainData | None = None  # an earlier fit's state, to go on from


def check_options(model: str, options: Options) -> None:
    """Raise a DataError for whatever no series could satisfy."""
    if model not in MODELS:
        raise DataError(f"model: expected one of {', '.join(MODELS)}")
    if options.mean not in (AUTO_MEAN, *MEAN_DEGREES):
        raise DataError(f"mean: expected one of {AUTO_MEAN}, {', '.join(MEAN_DEGREES)}")
    if options.kernel is not None:
        parse_kernel(options.kernel)
    if options.pseudo_inputs is not None:
        read_number(options.pseudo_inputs, "pseudo_inputs", (1, MAX_PSEUDO_INPUTS))
    if options.noise:
        _check_noise(options.noise, MODELS[model])


def _check_noise(noise: PlainData, models: tuple[str, ...]) -> None:
    shared, per_input = {"variance": Domain.POSITIVE}, dict[str, Domain]()
    for model in models:
        if model != EXACT:
            shared |= NOISE_FUNCTIONS[model].SHARED
            per_input |= NOISE_FUNCTIONS[model].PER_INPUT
    domains = shared | per_input
    check_fields(noise, domains, "noise")
    for name, value in noise.items():
        bounds = POSITIVE if domains[name] is Domain.POSITIVE else REAL
        for number in value if name in per_input and isinstance(value, list) else [value]:
            read_number(number, f"noise.{name}", bounds)
