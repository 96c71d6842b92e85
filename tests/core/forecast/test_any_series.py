"""Whatever the values, length, gaps and frequency, every answer is finite and in order."""

import json

import numpy as np
import pytest

from core.forecast import Settings, fit
from tests.core.forecast.simulated import START, band, dated, numeric

VALUES = {
    "rare events": lambda rng, n: rng.poisson(0.1, n),
    "small counts": lambda rng, n: rng.poisson(5, n),
    "rare large sales": lambda rng, n: rng.poisson(3e6, n) * (rng.random(n) < 0.1),
    "normal": lambda rng, n: rng.normal(size=n),
    "cauchy": lambda rng, n: rng.standard_cauchy(n),
    "line": lambda rng, n: np.arange(n),
    "explosion": lambda rng, n: np.exp(np.linspace(0, 20, n)),
    "rain": lambda rng, n: rng.exponential(size=n) * (rng.random(n) < 0.5),
    "zeros, then a giant": lambda rng, n: np.r_[np.zeros(n - 1), 1e9],
    "on and off": lambda rng, n: np.resize([0, 100], n),
}
STEPS = {
    "min": (START, np.timedelta64(1, "m")),
    "h": (START, np.timedelta64(1, "h")),
    "D": (START, 1),
    "W": (START, 7),
    "MS": (np.datetime64("2000-01"), 1),
}


@pytest.mark.parametrize("kind", VALUES)
@pytest.mark.parametrize("n", [1, 2, 5, 21, 45, 200])
def test_answers_are_finite_and_ordered(kind, n):
    rng = np.random.default_rng([n, list(VALUES).index(kind)])
    y = VALUES[kind](rng, n) * rng.choice([1.0, 1.0, 1e12, 1e-6])
    steps = np.sort(rng.choice(n * rng.choice([1, 2, 10]), n, replace=False))
    freq = str(rng.choice([*STEPS, "numeric"]))
    if freq == "numeric":
        series = numeric(1e9 + steps // 2, y)
    else:
        series = dated(y, STEPS[freq][0] + steps * STEPS[freq][1], freq)
    forecaster, x = fit(series, Settings(country="US")), series.future(30)[0]

    predictive = forecaster.predict(x)
    quantiles = band(predictive)
    answers = [
        quantiles,
        predictive.mean,
        predictive.log_density(quantiles[1]),
        *forecaster.surprises(),
        *(forecaster.sample(x, 3, rng, prior=prior) for prior in (False, True)),
        *(part.sd for part in forecaster.components(x).parts),
    ]
    assert all(np.isfinite(answer).all() for answer in answers)
    assert (np.diff(quantiles, axis=0) >= 0).all()
    assert quantiles.min() >= 0 or y.min() < 0 or freq == "numeric"
    json.dumps(forecaster.describe(), allow_nan=False)
