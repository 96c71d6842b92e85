"""Accuracy, speed and memory beside the peers. Run one with `python -m benchmarks.NAME`."""

import os

# Every comparison is on one core; this must be set before NumPy loads.
for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"
