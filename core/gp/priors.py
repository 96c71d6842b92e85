"""A model's parameters with their priors: the kernel's, σ², the noise function's, and Z."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, PlainData
from core.errors import DataError
from core.gp.defaults import T
from core.gp.model import Design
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
    """A sparse model can explain all noise by Λ and let σ² collapse, so it gets a real floor."""
    scales = design.scales
    floor = 1e-8 * scales.variance if model == EXACT else T["floor"] * scales.roughness
    step = (3 / scales.count) ** 0.5
    spread = T["nspread"] if design.forecasting else T["cnspread"]
    return Parameter("variance", T["nv"] * scales.roughness, spread, step, floor=floor)


def _pseudo_inputs(design: Design, z: Floats) -> Parameter:
    scales = design.scales
    order = np.argsort(z)
    room = np.full(len(z), scales.span)
    if len(z) > 1:
        room[order] = np.maximum(np.gradient(z[order]), 1e-3 * scales.spacing)
    if not design.forecasting:
        return Parameter("pseudo_inputs", z, T["czs"] * room, T["czstep"] * room, Domain.LOCATION)
    # The likelihood weighs all ages alike, and would draw them away from the recent past.
    room = np.minimum(room, (scales.period or np.inf) / 4)
    return Parameter("pseudo_inputs", z, T["zs"] * room, T["zstep"] * room, Domain.LOCATION)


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
