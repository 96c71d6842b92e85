"""From a series and a request to a fit: set the priors, learn each candidate, choose by AIC."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats, PlainData
from core.errors import DataError
from core.gp.defaults import T, default_count, default_kernel, place
from core.gp.learning import learn
from core.gp.model import Design
from core.gp.noise import NOISE_FUNCTIONS
from core.gp.options import *
from core.gp.parameters import Domain, Layout, Parameter
from core.gp.result import Fit
from core.gp.scales import Scales, on_lattice
from core.gp.spectrum import find_seasons


def fit(x: Floats, y: Floats, model: str, options: Options) -> Fit:
    x, y = np.ascontiguousarray(x, float), np.ascontiguousarray(y, float)
    if model == EXACT and len(x) > MAX_EXACT_POINTS:
        raise DataError(f"gp takes at most {MAX_EXACT_POINTS:,} points; use spgp")
    seasons = find_seasons(x, y, options.seasons)
    scales = Scales.of(x, y, tuple(s.period for s in seasons))
    design = Design(
        options.kernel or default_kernel(scales, seasons), options.mean, float(x[0]), scales
    )
    data = design.observations(x, y)
    regular = bool(options.seasons) or on_lattice(x)
    kernel = design.kernel.parameters(scales)
    count = options.pseudo_inputs or default_count(scales, seasons, regular)
    z = place(data.x, count, design.kernel, Layout(kernel).centre, scales, regular)
    gap = np.gradient(z) if len(z) > 1 else np.array([scales.span])
    estimates = []
    for name in MODELS[model]:
        noise = Parameter(
            "noise.variance",
            T["nv"] * scales.roughness,
            T["nspread"],
            (3 / len(x)) ** 0.5,
            floor=T["floor"] * scales.roughness,
        )
        parameters = [*kernel, noise]
        if name != EXACT:
            parameters += [
                replace(p, name=f"uncertainty.{p.name}")
                for p in NOISE_FUNCTIONS[name].parameters(scales, z)
            ]
            g = np.minimum(gap, scales.period / 4)
            parameters.append(Parameter("z", z, T["zs"] * g, T["zstep"] * g, Domain.LOCATION))
        elif len(x) > MAX_EXACT_POINTS:
            continue
        layout = Layout(parameters)
        estimates.append(
            learn(
                design,
                data,
                name,
                layout,
                0 if name == EXACT else len(z),
                layout.centre,
                T["evals"],
            )
        )
    best = min(estimates, key=lambda e: e.aic)
    return Fit(design, data, best, [e.summary() for e in estimates])
