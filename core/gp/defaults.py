"""The kernels that are used when a request gives none."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, PlainData
from core.gp.kernels import Kernel
from core.gp.scales import Scales, on_lattice
from core.gp.spectrum import Season

T = dict(
    trend_v=0.5,
    trend_l=1.0,
    drift_v=0.5,
    drift_l=0.1,
    short_v=0.1,
    short_l=1.5,
    season_v=0.3,
    decay=2.0,
    smooth=1.0,
    gamma=0.7,
    age=2.0,
    m=1.0,
    long_smooth=0.7,
    zs=0.3,
    zstep=0.2,
    floor=0.02,
    evals=30,
    nspread=1.0,
    nv=0.7,
    replace=1,
    pilot=20,
    tol=0.3,
    mmin=8,
    quant=0,
    czs=0.5,
    czstep=0.2,
    cevals=100,
    cnspread=2.0,
    hv=0.1,
    hs=3.0,
)


CURVE_KERNEL = {"type": "squared_exponential", "name": "curve"}


def series_kernel(scales: Scales, seasons: Sequence[Season]) -> PlainData:
    """The four-part kernel (3.1) as a tree, with a periodic part for each season."""
    signal = max(scales.variance - scales.roughness, 0.1 * scales.variance)
    trend = {
        "type": "rational_quadratic",
        "name": "trend",
        "variance": T["trend_v"] * signal,
        "length_scale": T["trend_l"] * scales.span,
    }
    drift = {
        "type": "ornstein_uhlenbeck",
        "name": "drift",
        "variance": T["drift_v"] * signal,
        "length_scale": T["drift_l"] * scales.span,
    }
    short_term = {
        "type": "rational_quadratic",
        "name": "short_term",
        "variance": T["short_v"] * scales.roughness,
        "length_scale": T["short_l"] * scales.spacing,
    }
    periodic = [
        _seasonal(scales, seasons[: i + 1], T["season_v"] * signal) for i in range(len(seasons))
    ]
    return {"type": "sum", "terms": [trend, drift, *periodic, short_term]}


def _seasonal(scales: Scales, seasons: Sequence[Season], variance: float) -> PlainData:
    name = "season" if len(seasons) == 1 else f"season_{len(seasons)}"
    decay = {
        "type": "squared_exponential",
        "name": f"{name}_decay",
        "variance": variance / len(seasons) ** 2,
        "length_scale": T["decay"] * scales.span,
    }
    cycles = [
        {
            "type": "periodic",
            "name": f"{name}_cycle" + (f"_{i + 1}" if i else ""),
            "period": season.period,
            "smoothness": T["long_smooth"] if i else T["smooth"],
            "fixed": ["period"] if season.exact else [],
        }
        for i, season in enumerate(seasons)
    ]
    return {"type": "product", "name": name, "terms": [decay, *cycles[::-1]]}
