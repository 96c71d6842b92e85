import numpy as np
import pytest

from tests.harness.series import batch, daily


def test_models_are_scored_side_by_side(shared):
    request = {"series": batch(3), "h": 7, "windows": 4, "models": ["auto", "spgp"]}
    job = shared.api.run("backtests", request)
    assert list(job["scores"]) == ["auto", "spgp", "seasonal-naive"]
    for score in ("mse", "mase", "nlpd", "quantile_loss"):
        assert job["scores"]["auto"][score] < job["scores"]["seasonal-naive"][score]
        each = [result["scores"]["auto"][score] for result in job["results"]]
        assert job["scores"]["auto"][score] == pytest.approx(np.mean(each))
    assert job["scores"]["auto"]["coverage"]["95"] > 0.85
    rows = shared.api.json(f"/v1/backtests/{job['id']}", format="rows", unique_id="tag-1")
    errors = [row["y"] - row["mean"] for row in rows if row["model"] == "spgp"]
    assert np.mean(np.square(errors)) == pytest.approx(job["results"][1]["scores"]["spgp"]["mse"])


def test_a_window_is_the_forecast_that_its_past_alone_gives(api):
    series = daily()
    (result,) = api.run("backtests", {"series": [series], "h": 10, "step": 4})["results"]
    assert [window["cutoff"] for window in result["windows"]] == series["ds"][101:110:4]
    past = series | {"ds": series["ds"][:102], "y": series["y"][:102]}
    (alone,) = api.run("forecasts", {"series": [past], "h": 10})["results"]
    first = result["windows"][0]
    assert (first["ds"], first["y"]) == (alone["ds"], series["y"][102:112])
    assert first["forecasts"]["auto"]["mean"] == alone["mean"]


def test_short_series_get_fewer_windows_or_fail_alone(api):
    series = [daily("some", days=40), daily("none", days=10)]
    some, none = api.run("backtests", {"series": series})["results"]
    assert (len(some["windows"]), none["status"]) == (1, "failed")
    assert "1 of 3 windows" in some["notes"][-1]
    assert "smaller h" in none["error"]["detail"]
