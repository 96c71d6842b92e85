"""Reading a log of 2 million simulated events and counting it by day and tag, beside pandas."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from app.files import FileOptions, read_series
from benchmarks.measuring import print_table

EVENTS, DAYS, TAGS, USERS = 2_000_000, 730, 200, 50_000
REPEATS = 3
# How times are written, and the format that pandas is told.
SPELLINGS = {
    "2020-01-31 10:15:00": "ISO8601",
    "2020-01-31T10:15:00Z": "ISO8601",
    "31/01/2020 10:15:00": "%d/%m/%Y %H:%M:%S",
}

Value = TypeVar("Value")


def write_log(path: Path, spelling: str) -> None:
    rng = np.random.default_rng(0)
    seconds = np.sort(rng.integers(0, DAYS * 86_400, EVENTS))
    times = (np.datetime64("2020-01-01T00:00:00") + seconds).astype(str).tolist()
    if spelling.endswith("Z"):
        times = [f"{text}Z" for text in times]
    elif "/" in spelling:
        times = [f"{text[8:10]}/{text[5:7]}/{text[:4]} {text[11:]}" for text in times]
    else:
        times = [text.replace("T", " ") for text in times]
    users, tags = rng.integers(0, USERS, EVENTS), rng.zipf(1.5, EVENTS) % TAGS
    rows = zip(times, users.tolist(), tags.tolist(), strict=True)
    with path.open("w") as file:
        file.write("timestamp,user,tag\n")
        file.writelines(f"{text},{user},tag-{tag}\n" for text, user, tag in rows)


def with_tagtide(path: Path) -> dict[str, list[float]]:
    return {each.unique_id: each.y.tolist() for each in read_series(path, FileOptions()).items}


def with_pandas(path: Path, date_format: str) -> dict[str, list[float]]:
    log = pd.read_csv(path, usecols=["timestamp", "tag"])
    days = pd.to_datetime(log["timestamp"], format=date_format).dt.floor("D")
    return log.groupby([days, "tag"]).size().unstack(fill_value=0).to_dict("list")


def least_cpu(work: Callable[[], Value]) -> tuple[float, Value]:
    times = []
    for _ in range(REPEATS):
        began = time.process_time()
        value = work()
        times.append(time.process_time() - began)
    return min(times), value


def measure(spelling: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        write_log(path := Path(folder) / "log.csv", spelling)
        ours, counts = least_cpu(partial(with_tagtide, path))
        theirs, expected = least_cpu(partial(with_pandas, path, SPELLINGS[spelling]))
    assert counts == expected
    return [f"`{spelling}`", f"{ours:.2f} s", f"{theirs:.2f} s", f"{theirs / ours:.1f}"]


if __name__ == "__main__":
    print_table(["Times written as", "tagtide", "pandas", "Ratio"], map(measure, SPELLINGS))
