import os
import subprocess
import sys

FIT = """
import numpy as np
from core import forecast
from core.timeline import Stamps, prepare

for seed in range(12):
    for unit, season in (("h", 24), ("D", 7), ("M", 12)):
        rng, steps = np.random.default_rng(seed), np.arange(600)
        rate = np.exp(seed / 2 + np.sin(steps * 2 * np.pi / season) + rng.standard_t(3, 600) / 4)
        times = (np.datetime64("1970-01", unit) + steps).astype("datetime64[us]")
        series = prepare(Stamps(times), rng.poisson(rate).astype(float))
        forecaster = forecast.fit(series, forecast.Settings(model="spgp"))
        print(forecaster.predict(series.future(20)[0]).mean.tolist())
"""


def test_freshly_compiled_and_cached_code_give_the_same_bits(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    fresh, cached = (
        subprocess.check_output([sys.executable, "-c", FIT], env=environment) for _ in range(2)
    )
    assert fresh == cached
