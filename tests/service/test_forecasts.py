"""Posting series and reading their forecasts."""

import csv
import io

import numpy as np
import pytest

from tests.harness.series import WEEK, batch, business_days, daily

THESIS_MODELS = ["gp", "spgp", "spgp-hs", "spgp-sin-hs", "spgp-rbfsin-hs"]


def test_the_main_job_survives_a_restart(deploy):
    service = deploy()
    process = service.serve(workers=1)
    request = {"series": [business_days("c#")], "model": "spgp-func-hs", "h": 21}
    job = service.api.run("forecasts", request)
    (result,) = job["results"]
    assert result["model"] in ("spgp-sin-hs", "spgp-rbfsin-hs")
    assert (result["freq"], result["ds"][0], result["ds"][-1]) == ("B", "2024-07-29", "2024-08-26")
    np.testing.assert_allclose(result["mean"], np.resize(200 * WEEK[:5], 21), rtol=0.08)
    bounds = [result["lo"]["95"], result["lo"]["80"], result["median"], *result["hi"].values()]
    assert (np.diff(bounds, axis=0) > 0).all()

    assert process.stop() == 0
    service.serve(workers=1)
    assert service.api.ask(f"/v1/forecasts/{job['id']}/predict", {"unique_id": "c#"}) == result


@pytest.mark.parametrize("model", ["auto", *THESIS_MODELS])
def test_every_model_finds_the_week_and_repeats_its_numbers(api, model):
    request = {"series": [daily()], "model": model, "h": 14}
    first, second = (api.run("forecasts", request)["results"] for _ in range(2))
    assert first == second
    np.testing.assert_allclose(first[0]["mean"], 200 * WEEK[np.arange(120, 134) % 7], rtol=0.12)


def test_only_series_are_required(api):
    (result,) = api.run("forecasts", {"series": [daily()]})["results"]
    assert (len(result["ds"]), list(result["lo"]), result["freq"]) == (28, ["80", "95"], "D")


def test_numeric_x_takes_a_kernel_and_a_mean(api):
    x = np.random.default_rng(0).uniform(0, 10, 80)
    series = {"unique_id": "f", "ds": x.tolist(), "y": (x**2 + np.sin(2 * x)).tolist()}
    kernel = {"type": "matern", "name": "wiggle", "nu": 2.5}
    job = api.run("forecasts", {"series": [series], "kernel": kernel, "mean": "quadratic"})
    found = api.ask(f"/v1/forecasts/{job['id']}/predict", {"ds": [2.5, 7]})
    np.testing.assert_allclose(found["mean"], [6.25 + np.sin(5), 49 + np.sin(14)], atol=0.3)
    assert "wiggle.length_scale" in api.json(f"/v1/forecasts/{job['id']}/model")["hyperparameters"]


def test_a_series_that_cannot_be_fitted_fails_alone(shared):
    twice = {"unique_id": "twice", "ds": ["2024-01-01", "2024-01-02", "2024-01-02"], "y": [1, 2, 3]}
    short = daily("short", days=2)
    good, bad, brief = shared.api.run("forecasts", {"series": [daily(), twice, short]})["results"]
    assert [r["status"] for r in (good, bad, brief)] == ["succeeded", "failed", "succeeded"]
    assert "2024-01-02" in bad["error"]["detail"]
    assert brief["notes"]


def test_a_quiet_tag_is_forecast_from_the_end_of_the_batch(api):
    counts = daily(days=100, level=1)
    rows = [(ds, y) for ds, y in zip(counts["ds"], counts["y"], strict=True) if y]
    quiet = {"unique_id": "quiet", "ds": [ds for ds, _ in rows], "y": [y for _, y in rows]}
    busy, rare = api.run("forecasts", {"series": [daily(), quiet]})["results"]
    assert rare["ds"] == busy["ds"]


@pytest.mark.parametrize(
    ("unit", "picked", "freq"),
    [
        ("M", [20], "MS"),
        ("M", [8, 20], "MS"),
        ("D", [7, 14], "D"),
        ("D", [2, 9, 23], "D"),
        ("D", [0, 13, 26], "D"),
        ("D", [0, 7, 14], "W-MON"),
        ("D", [0, 31, 60], "MS"),
    ],
)
def test_a_rare_tag_takes_the_batchs_frequency_unless_it_shows_its_own(api, unit, picked, freq):
    ds = (np.datetime64("2024-01", unit) + np.arange(70)).astype("datetime64[D]").astype(str)
    busy = {"unique_id": "busy", "ds": ds.tolist(), "y": [50] * 70}
    rare = {"unique_id": "rare", "ds": ds[picked].tolist(), "y": [1] * len(picked)}
    assert api.run("forecasts", {"series": [rare, busy]})["results"][0]["freq"] == freq


def test_a_known_regressor_moves_the_forecast(api):
    series = daily(days=130)
    promoted = np.random.default_rng(1).random(130) < 0.3
    y = (series["y"] + 150 * promoted).tolist()
    series |= {"y": y[:120] + [None] * 10, "regressors": {"promoted": (1.0 * promoted).tolist()}}
    job = api.run("forecasts", {"series": [series]})
    assert job["results"][0]["ds"] == series["ds"][120:]
    np.testing.assert_allclose(job["results"][0]["mean"], y[120:], rtol=0.25)

    path = f"/v1/forecasts/{job['id']}/predict"
    off, on = (api.ask(path, {"h": 12, "regressors": {"promoted": [v] * 12}}) for v in (0, 1))
    assert np.mean(on["mean"]) - np.mean(off["mean"]) == pytest.approx(150, rel=0.15)
    assert "2024-05-10" in api.refusal("POST", path, 422, json={"h": 12})["detail"]


def test_rows_at_repeated_and_uneven_numbers_keep_their_own_regressors(api):
    rng = np.random.default_rng(0)
    ds, dose = [*np.repeat(range(15), 3).tolist(), 16, 16, 20.5], rng.normal(size=48)
    y = (5 * dose[:45] + 0.1 * rng.normal(size=45)).tolist() + [None] * 3
    series = {"unique_id": "trial", "ds": ds, "y": y, "regressors": {"dose": dose.tolist()}}
    (result,) = api.run("forecasts", {"series": [series]})["results"]
    assert result["ds"] == ds[45:]
    np.testing.assert_allclose(result["mean"], 5 * dose[45:], atol=0.3)
    assert api.run("backtests", {"series": [series], "h": 2})["scores"]["auto"]["mse"] < 0.1


def test_options_that_a_series_cannot_use_get_a_note(api):
    numeric = daily("numeric") | {"ds": list(range(120))}
    job = api.run("forecasts", {"series": [daily(), numeric], "freq": "D", "mean": "linear"})
    dated_notes, numeric_notes = (" ".join(result["notes"]) for result in job["results"])
    assert "not used (mean)" in dated_notes
    assert "not used (freq)" in numeric_notes


def test_a_users_event_is_expected_again(api):
    series = daily()
    for day in (20, 47, 75, 101):
        series["y"][day] *= 2
    dates = [series["ds"][day] for day in (20, 47, 75, 101)] + ["2024-05-07"]
    (result,) = api.run("forecasts", {"series": [series], "events": {"release": dates}})["results"]
    assert result["mean"][result["ds"].index("2024-05-07")] > 1.5 * result["mean"][0]


def test_results_come_in_pages_in_input_order(shared):
    job = shared.api.run("forecasts", {"series": batch(25, days=30), "h": 2})
    assert job["progress"] == {"done": 25, "total": 25}
    pages = [shared.api.json(f"/v1/forecasts/{job['id']}", limit=10)]
    while pages[-1]["next"]:
        pages.append(shared.api.json(pages[-1]["next"]))
    assert [len(page["results"]) for page in pages] == [10, 10, 5]
    ids = [result["unique_id"] for page in pages for result in page["results"]]
    assert ids == [f"tag-{i}" for i in range(25)]


def test_ids_of_any_spelling_travel_and_stay_text(shared):
    ids = ["c#", "c++", "a/b", "=1+1", "x'; DROP TABLE jobs; --", 'é "中"\n,']
    job = shared.api.run("forecasts", {"series": [daily(name, days=20) for name in ids], "h": 1})
    path = f"/v1/forecasts/{job['id']}"
    for name in ids:
        assert [r["unique_id"] for r in shared.api.json(path, unique_id=name)["results"]] == [name]
    table = list(csv.reader(io.StringIO(shared.api.get(path, params={"format": "csv"}).text)))
    assert [row[0] for row in table[1:]] == [*ids[:3], "'=1+1", *ids[4:]]


def test_csv_and_rows_hold_the_same_numbers_as_json(api):
    empty = {"unique_id": "empty", "ds": ["2024-01-01"], "y": [None]}
    job = api.run("forecasts", {"series": [daily(), empty], "h": 3, "level": [99.5]})
    result, failed = job["results"]
    path = f"/v1/forecasts/{job['id']}"
    rows = api.json(path, format="rows")
    assert rows[1] == {
        "unique_id": "python",
        **{name: result[name][1] for name in ("ds", "mean", "median")},
        **{f"{side}_99.5": result[side]["99.5"][1] for side in ("lo", "hi")},
        "error": None,
    }
    assert (len(rows), rows[3]["error"]) == (4, failed["error"]["detail"])
    table = csv.DictReader(io.StringIO(api.get(path, params={"format": "csv"}).text))
    assert list(table) == [{k: "" if v is None else str(v) for k, v in row.items()} for row in rows]


def test_an_analyst_reads_forecasts_and_hyperparameters_with_sql(shared):
    job = shared.api.run("forecasts", {"series": [daily()], "h": 3, "level": [80, 99.5]})
    (result,) = job["results"]
    points = shared.sql(
        "SELECT unique_id, ds, mean, median, lo, hi FROM forecast_points"
        " WHERE job_id = :id AND level = 99.5 ORDER BY step",
        id=job["id"],
    )
    assert [row[:2] for row in points] == [("python", ds) for ds in result["ds"]]
    served = [result["mean"], result["median"], result["lo"]["99.5"], result["hi"]["99.5"]]
    np.testing.assert_allclose([row[2:] for row in points], np.transpose(served))
    stored = shared.sql(
        "SELECT parameter, value FROM hyperparameters WHERE job_id = :id", id=job["id"]
    )
    described = shared.api.json(f"/v1/forecasts/{job['id']}/model")["hyperparameters"]
    assert stored
    assert dict(stored) == pytest.approx(described)
