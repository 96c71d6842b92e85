"""The kernels that are used when a request gives none."""

from collections.abc import Sequence

from core.arrays import PlainData
from core.gp.scales import Scales
from core.gp.spectrum import Season

CURVE_KERNEL = {"type": "squared_exponential", "name": "curve"}


def wave_kernel(period: float) -> PlainData:
    """For a cycle that is seen too few times to count as a season."""
    return {"type": "locally_periodic", "name": "season", "period": period, "smoothness": 2.0}


def series_kernel(scales: Scales, seasons: Sequence[Season]) -> PlainData:
    """The four-part kernel (3.1) as a tree, with a periodic part for each season."""
    signal = max(scales.variance - scales.roughness, 0.1 * scales.variance)
    trend = {
        "type": "rational_quadratic",
        "name": "trend",
        "variance": 2 * signal,
        "length_scale": scales.span,
        # Held long: shortened to fit one sudden change, it would forget the level within days.
        "spread": {"length_scale": 0.2, "alpha": 0.3},
    }
    drift = {
        "type": "ornstein_uhlenbeck",
        "name": "drift",
        "variance": 0.5 * signal,
        "length_scale": 0.4 * scales.span,
    }
    periodic = [_seasonal(seasons[: i + 1], 0.3 * signal) for i in range(len(seasons))]
    short_term = {
        "type": "rational_quadratic",
        "name": "short_term",
        "variance": 0.1 * scales.roughness,
        "length_scale": 1.5 * scales.spacing,
    }
    return {"type": "sum", "terms": [trend, drift, *periodic, short_term]}


def _seasonal(seasons: Sequence[Season], variance: float) -> PlainData:
    """The slowly changing pattern (3.4) of the last of `seasons`, which rise in length.

    A calendar's longer season modulates the shortest: a week is a day whose shape varies by
    weekday. That takes far fewer pseudo-inputs than 168 unrelated hours would.
    """
    first, *longer = seasons if seasons[-1].exact else seasons[-1:]
    name = "season" if len(seasons) == 1 else f"season_{len(seasons)}"
    pattern = {
        "type": "locally_periodic",
        "variance": variance / len(seasons) ** 2,
        "spread": {"length_scale": 0.5},
        **_period(first),
    }
    if not longer:
        return pattern | {"name": name}
    modulations = [
        {"type": "periodic", "name": f"{name}_cycle_{i}", "smoothness": 0.7, **_period(season)}
        for i, season in enumerate(longer, 2)
    ]
    terms = [pattern | {"name": f"{name}_cycle"}, *modulations]
    return {"type": "product", "name": name, "terms": terms}


def _period(season: Season) -> PlainData:
    return {"period": season.period, "fixed": ["period"] if season.exact else []}
