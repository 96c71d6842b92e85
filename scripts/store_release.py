"""Write this version's databases, and its answers from them, into tests/stored.

Run `python -m scripts.store_release` once for each release. Never rewrite an earlier release's.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from app import VERSION
from benchmarks.measuring import embedded, on_postgres
from tests.harness import Deployment
from tests.harness.series import business_days, daily

FOLDER = Path(__file__).parents[1] / "tests" / "stored" / VERSION


def users() -> list[dict[str, Any]]:
    rng, start = np.random.default_rng(0), np.datetime64("2024-01-01T00:00:00")
    days = (np.sort(rng.normal(10 + 20 * (n % 2), 3, 12)).clip(0, 39) for n in range(6))
    times = (start + (86_400 * each).astype(int) for each in days)
    return [{"user": str(n), "timestamps": [f"{t}Z" for t in ts]} for n, ts in enumerate(times)]


def requests() -> dict[str, tuple[str, dict[str, Any]]]:
    """By name: one job for each form of stored state. All the data is simulated."""
    priced = daily("priced", days=70) | {"regressors": {"price": [n % 3 for n in range(70)]}}
    priced["y"][-7:] = [None] * 7
    curve = {"unique_id": "curve", "ds": list(range(30)), "y": np.sin(np.arange(30) / 3).tolist()}
    window = {"users": users(), "start": "2024-01-01", "end": "2024-02-10"}
    return {
        "default": (
            "forecasts",
            {"series": [daily(days=63), daily("rare", 63, 1), priced], "h": 7, "country": "US"},
        ),
        "sparse": (
            "forecasts",
            {"series": [business_days(days=84)], "h": 7, "model": "spgp-func-hs"},
        ),
        "exact": ("forecasts", {"series": [curve], "h": 7, "model": "gp"}),
        "backtest": ("backtests", {"series": [daily(days=63)], "h": 7}),
        "rates": ("intensities", window | {"sittings": True, "h": 7}),
        "sampled": ("intensities", window | {"users": users()[:1], "method": "mcmc"}),
        "clusters": ("clusterings", window | {"k": 2}),
    }


def fill(deployment: Deployment) -> dict[str, Any]:
    """Run the jobs, and leave one more pending. Return each job's results."""
    service = deployment.serve()
    jobs = {
        name: deployment.api.run(kind, body | {"name": name})
        for name, (kind, body) in requests().items()
    }
    service.stop()
    deployment.start_api()
    deployment.api.submit("forecasts", {"series": [daily(days=30)], "name": "pending"})
    return {name: {"kind": job["kind"], "results": job["results"]} for name, job in jobs.items()}


if __name__ == "__main__":
    FOLDER.mkdir(parents=True)
    with embedded() as deployment:
        answers = fill(deployment)
        deployment.command("backup", FOLDER / "sqlite.db").check_returncode()
    with on_postgres() as (deployment, postgres, _):
        assert fill(deployment) == answers
        (FOLDER / "postgres.dump").write_bytes(postgres.dump(postgres.url()))
    (FOLDER / "answers.json").write_text(json.dumps({"users": users(), "jobs": answers}) + "\n")
