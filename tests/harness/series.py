"""Simulated series, in the form that requests take."""

import numpy as np

WEEK = np.array([1.1, 1.2, 1.2, 1.15, 1.0, 0.55, 0.6])


def daily(unique_id="python", days=120, level=200, seed=0, start="2024-01-01"):
    """Counts with a weekly pattern. The default start is a Monday."""
    ds = np.datetime64(start) + np.arange(days)
    y = np.random.default_rng(seed).poisson(level * WEEK[(ds.astype(int) + 3) % 7])
    return {"unique_id": unique_id, "ds": ds.astype(str).tolist(), "y": y.tolist()}


def business_days(unique_id="python", days=210, **options):
    series = daily(unique_id, days, **options)
    kept = np.flatnonzero(np.is_busday(series["ds"]))
    return series | {name: [series[name][i] for i in kept] for name in ("ds", "y")}


def batch(count, **options):
    return [daily(f"tag-{i}", seed=i, **options) for i in range(count)]
