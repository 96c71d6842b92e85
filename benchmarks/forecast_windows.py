"""Forecast windows: the development set that choices are made on, and the held-out suite.

No development window forecasts a period that the suite does for the same series and frequency.
"""

import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.data import DATA, read_events, read_rows, read_series
from core.arrays import Floats, Times
from core.timeline import Series, Stamps, prepare

Panel = dict[str, tuple[Times, Floats]]
Panels = Iterator[tuple[str, str, str | None, Panel]]  # each with its name, frequency and country

# Frequency: horizon, season of the naive forecast, and shortest and longest history.
SHAPES = {
    "h": (48, 24, 500, 840),
    "D": (28, 7, 200, 730),
    "B": (21, 5, 150, 520),
    "W": (13, 1, 60, 260),
    "MS": (12, 12, 48, 144),
    "QS": (4, 4, 16, 60),
}
FORUMS = ("se_askubuntu_answers", "se_mathoverflow_answers", "se_travel_activity")


@dataclass(frozen=True)
class Window:
    panel: str
    unique_id: str
    freq: str
    country: str | None
    times: Times
    y: Floats
    actual: Floats

    @property
    def season(self) -> int:
        return SHAPES[self.freq][1]

    @cached_property
    def series(self) -> Series:
        stamps = Stamps(self.times.astype("datetime64[us]"))
        return prepare(stamps, self.y, freq=self.freq, absent="unknown")


def suite() -> list[Window]:
    with gzip.open(DATA / "suite" / "forecast_cases.jsonl.gz") as lines:
        cases = [json.loads(line) for line in lines]
    return [
        Window(
            *(case[key] for key in ("panel", "unique_id", "freq", "country")),
            times=np.array(case["ds"], "datetime64[s]"),
            y=np.array(case["y"], float),
            actual=np.array(case["actual"], float),
        )
        for case in cases
    ]


def development(per_panel: int = 80, seed: int = 0, panels: Panels | None = None) -> list[Window]:
    held_out = defaultdict(list)
    for window in suite():
        held_out[window.freq, window.unique_id].append(window.times[-1])
    rng = np.random.default_rng(seed)
    windows = []
    for name, freq, country, panel in panels or _panels():
        horizon, _, shortest, longest = SHAPES[freq]
        origins = []
        for unique_id, (times, _) in panel.items():
            times = times.astype("datetime64[s]")
            taken = np.searchsorted(times, np.array(held_out[freq, unique_id], times.dtype)) + 1
            first = max(shortest, min(longest, len(times) // 3))
            ends = np.arange(first, len(times) - horizon + 1)
            ends = ends[(np.abs(ends[:, None] - taken) >= horizon).all(axis=1)]
            if freq == "h":  # sensors' outages are absent rows
                hours = (times[ends + horizon - 1] - times[ends - 1]) / np.timedelta64(1, "h")
                ends = ends[hours == horizon]
            origins += [(unique_id, end) for end in ends]
        for index in rng.permutation(len(origins))[:per_panel]:
            unique_id, end = origins[index]
            times, y = panel[unique_id]
            past = slice(max(0, end - longest), end)
            if np.count_nonzero(y[past]) >= shortest // 4:
                history = times[past].astype("datetime64[s]"), y[past]
                windows.append(Window(name, unique_id, freq, country, *history, y[end:][:horizon]))
    return windows


def _panels() -> Panels:
    ridership = read_series("chicago_l_ridership_daily")
    ambulances = read_series("wales_ambulance_daily")
    r_tag, languages = read_series("so_r_tag_daily"), read_series("so_fp_languages_daily")
    pageviews = read_series("otexts_pageviews_daily")
    pedestrians = read_series("pedestrians_melbourne_hourly")
    monthly = read_series("so_languages_monthly")
    forums = {name: np.concatenate(list(read_events(name).values())) for name in FORUMS}
    forums_daily = {name: counts_per(times, "D") for name, times in forums.items()}
    mixed = r_tag | languages | pageviews | forums_daily | dict(list(ambulances.items())[::4])

    yield "r tag", "D", "US", r_tag
    yield "languages", "D", "US", languages
    yield "low counts", "D", "US", read_series("se_datascience_tags_daily_lowcount")
    yield "downloads", "D", "US", read_series("cran_downloads_daily")
    yield "wikipedia", "D", None, read_series("wikipedia_traffic_daily")
    yield "ridership", "D", "US", ridership
    yield "ambulances", "D", None, ambulances
    yield "page views", "D", None, pageviews
    yield "forums", "D", "US", forums_daily
    yield "lockdowns", "D", "AU", read_series("prophet_pedestrians_covid")
    yield "bicycles", "D", "CA", _bicycles()
    yield "business days", "B", "US", {key: _business_days(*mixed[key]) for key in mixed}
    yield "r tag hourly", "h", None, read_series("so_r_tag_hourly")
    yield "tags hourly", "h", None, read_series("so_tags_2022_hourly")
    yield "pedestrians", "h", None, pedestrians
    yield (
        "forums hourly",
        "h",
        None,
        {name: counts_per(times, "h") for name, times in forums.items()},
    )
    yield "weekly", "W", "US", {key: sums_per(*mixed[key], "W") for key in mixed}
    yield "languages monthly", "MS", None, {key: monthly[key] for key in _unseen(monthly)}
    yield "libraries monthly", "MS", None, _libraries()
    others = r_tag | languages | forums_daily | dict(list(ridership.items())[::4])
    others_monthly = {key: sums_per(*others[key], "M") for key in others}
    yield "other monthly", "MS", None, others_monthly
    yield "carbon dioxide", "MS", None, read_series("mauna_loa_co2_monthly")
    yield "quarterly", "QS", None, {key: _quarters(*monthly[key]) for key in _unseen(monthly)}


def _unseen(monthly: Panel) -> list[str]:
    """The tags without gaps that are not also in the suite's monthly panel."""
    seen = read_series("so_paper_top10_monthly")
    gapless = [key for key, (times, _) in monthly.items() if np.diff(times).max().astype(int) < 32]
    return [key for key in gapless if key not in seen]


def counts_per(events: Times, unit: str) -> tuple[Times, Floats]:
    periods = events.astype(f"datetime64[{unit}]")
    counts = np.bincount((periods - periods.min()).astype(int)).astype(float)
    return (periods.min() + np.arange(len(counts)))[1:-1], counts[1:-1]


def sums_per(times: Times, y: Floats, unit: str) -> tuple[Times, Floats]:
    periods, index = np.unique(times.astype(f"datetime64[{unit}]"), return_inverse=True)
    return periods[1:-1], np.bincount(index, y)[1:-1]


def _quarters(times: Times, y: Floats) -> tuple[Times, Floats]:
    starts = np.flatnonzero(times.astype("datetime64[M]").astype(int) % 3 == 0)
    return times[starts[:-1]], np.add.reduceat(y, starts)[:-1]


def _business_days(times: Times, y: Floats) -> tuple[Times, Floats]:
    kept = np.is_busday(times.astype("datetime64[D]"))
    return times[kept], y[kept]


def _bicycles() -> Panel:
    with (DATA / "files" / "montreal_bikes_semicolon_latin1.csv").open(encoding="latin-1") as file:
        columns = list(zip(*csv.reader(file, delimiter=";"), strict=False))[1:]
    times = np.datetime64("2012-01-01") + np.arange(len(columns[0]) - 1)
    return {name: (times, np.array(values, float)) for name, *values in columns if all(values)}


def _libraries() -> Panel:
    columns = list(zip(*read_rows(DATA / "files" / "so_tags_wide_yy-Mon.csv"), strict=True))[1:]
    times = np.datetime64("2009-01") + np.arange(len(columns[0]))
    panel = {str(i): np.array(values, float) for i, values in enumerate(columns) if all(values)}
    return {key: (times, y) for key, y in panel.items() if 20 < np.median(y) < 3000}
