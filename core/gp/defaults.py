"""What a model uses when the request does not say: its kernel and its pseudo-inputs."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, PlainData
from core.gp.kernels import Kernel
from core.gp.scales import Scales, on_lattice
from core.gp.spectrum import Season

T = dict(
    trend_v=0.5,
    trend_l=0.4,
    drift_v=0.2,
    drift_l=0.1,
    short_v=0.1,
    short_l=1.5,
    season_v=0.3,
    decay=2.0,
    smooth=1.0,
    gamma=1.0,
    age=2.0,
    m=1.0,
    long_smooth=0.7,
    zs=0.3,
    zstep=0.2,
    floor=0.05,
    evals=60,
    nspread=1.0,
    nv=0.7,
)


def default_kernel(scales: Scales, seasons: Sequence[Season]) -> PlainData:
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


def default_count(scales: Scales, seasons: Sequence[Season], regular: bool) -> int:
    if not regular and not seasons:
        return int(np.clip(round(scales.count**0.5), 10, 100))
    steps = max((season.period / scales.spacing for season in seasons), default=0)
    return int(T["m"] * np.clip(max(scales.count**0.5 * 1.5, steps * 0.6), 30, 100))


def place(
    x: Floats, count: int, kernel: Kernel, values: Floats, scales: Scales, regular: bool
) -> Floats:
    distinct = np.unique(x)
    if count >= len(distinct):
        return distinct
    if not regular:
        return np.quantile(distinct, (np.arange(count) + 0.5) / count)
    if len(distinct) > 2000:
        distinct = np.r_[
            distinct[np.linspace(0, len(distinct) - 1001, 1000).astype(int)], distinct[-1000:]
        ]
    age = (distinct[-1] - distinct) / scales.spacing
    weight = (age + T["age"] * count / 10) ** -T["gamma"]
    from core.gp.kernels import Pairs

    residual = kernel.covariance(values, Pairs.diagonal(distinct))
    rows = np.zeros((count, len(distinct)))
    chosen = []
    for i in range(count):
        best = int(np.argmax(weight * residual))
        column = (
            kernel.matrix(values, distinct[best : best + 1], distinct)[0]
            - rows[:i, best] @ rows[:i]
        )
        rows[i] = column / np.sqrt(column[best] + 1e-6 * scales.variance)
        residual = np.maximum(residual - rows[i] ** 2, 1e-12 * scales.variance)
        weight[best] = 0
        chosen.append(best)
    return np.sort(distinct[chosen])
