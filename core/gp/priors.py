"""A model's parameters with their priors: the kernel's, σ², the noise function's, and Z."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, PlainData
from core.errors import DataError
from core.gp.design import Design
from core.gp.noise import NOISE_FUNCTIONS
from core.gp.options import EXACT
from core.gp.parameters import Domain, Parameter


def model_parameters(design: Design, model: str, z: Floats, given: PlainData) -> list[Parameter]:
    """In the order of `Design.solve`. `given` holds the request's values for the noise."""
    kernel = design.kernel.parameters(design.scales)
    noise = [_noise_variance(design, model)]
    if model == EXACT:
        return [*kernel, _with_given(noise[0], given, design)]
    noise += NOISE_FUNCTIONS[model].parameters(design.scales, z)
    return [*kernel, *(_with_given(p, given, design) for p in noise), _pseudo_inputs(design, z)]


def _noise_variance(design: Design, model: str) -> Parameter:
    """A sparse model can explain all noise by Λ and let σ² collapse, so it gets a real floor.

    A curve's floor is lower and its prior wider, to allow for a calm stretch.
    """
    scales = design.scales
    share, spread = (0.1, 1.0) if design.forecasting else (0.02, 2.0)
    floor = 1e-8 * scales.variance if model == EXACT else share * scales.roughness
    step = (3 / scales.count) ** 0.5
    return Parameter("variance", 0.7 * scales.roughness, spread, step, floor=floor)


def _pseudo_inputs(design: Design, z: Floats) -> Parameter:
    """Each stays near its start, as measured by the room between its neighbours."""
    scales = design.scales
    room = np.full(len(z), scales.span)
    if len(z) > 1:
        order = np.argsort(z)
        room[order] = np.maximum(np.gradient(z[order]), 1e-3 * scales.spacing)
    if scales.period:  # each stands for one phase of the season
        room = np.minimum(room, scales.period / 4)
    # The likelihood would draw a series' away from its recent past, and a curve's onto its noise.
    spread = 0.3 if design.forecasting else 0.25
    return Parameter("pseudo_inputs", z, spread * room, 0.2 * room, Domain.LOCATION)


def _with_given(parameter: Parameter, given: PlainData, design: Design) -> Parameter:
    name = f"noise.{parameter.name}"
    if parameter.name not in given:
        return replace(parameter, name=name)
    value = np.array(given[parameter.name], float)
    if value.ndim and value.shape != np.shape(parameter.value):
        raise DataError(
            f"{name} has {len(value)} values for {np.size(parameter.value)} pseudo-inputs; "
            "give one for each, and set pseudo_inputs to their number"
        )
    if parameter.domain is Domain.LOCATION:
        value -= design.origin
    floor = min(parameter.floor, abs(float(value.min())) / 2)
    return replace(parameter, name=name, value=value + 0 * parameter.value, floor=floor)
