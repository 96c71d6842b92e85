import os
import subprocess
import sys

FIT = """
import numpy as np
from core import gp

x = np.arange(400.0)
for seed in range(8):
    y = np.sin(x * 2 * np.pi / 7) + np.random.default_rng(seed).normal(0, 0.3, len(x)).cumsum()
    fit = gp.fit(x, y, "spgp-func-hs", gp.Options(seasons=(7,)))
    print(fit.predict(x[-3:] + 3)[0].tolist())
"""


def test_freshly_compiled_and_cached_code_give_the_same_bits(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    fresh, cached = (
        subprocess.check_output([sys.executable, "-c", FIT], env=environment) for _ in range(2)
    )
    assert fresh == cached
