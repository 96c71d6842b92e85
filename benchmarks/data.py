"""The public data that the benchmarks run on. It is not shipped; TAGTIDE_DATA names its folder."""

import csv
import gzip
import os
from collections import defaultdict
from pathlib import Path

import numpy as np

from core.arrays import Floats, Times

DATA = Path(os.environ.get("TAGTIDE_DATA", Path(__file__).parents[2] / "shared" / "data"))


def read_rows(path: Path) -> list[list[str]]:
    """The rows of a CSV file, plain or gzipped, without its header."""
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def read_series(name: str) -> dict[str, tuple[Times, Floats]]:
    """Each series of `series/NAME.csv`, as its times and values."""
    grouped = defaultdict(list)
    for unique_id, ds, y in read_rows(next((DATA / "series").glob(f"{name}.csv*"))):
        grouped[unique_id].append((ds, float(y)))
    return {
        unique_id: (np.array([ds for ds, _ in rows], "datetime64"), np.array([y for _, y in rows]))
        for unique_id, rows in grouped.items()
    }


def read_events(name: str) -> dict[str, Times]:
    """Each user's event times in `events/NAME.csv`, in UTC."""
    grouped = defaultdict(list)
    for user, timestamp in read_rows(next((DATA / "events").glob(f"{name}.csv*"))):
        grouped[user].append(timestamp.rstrip("Z"))
    return {user: np.sort(np.array(times, "datetime64[s]")) for user, times in grouped.items()}
